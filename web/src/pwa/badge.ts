/** The count on the app's icon. Where there is no such thing, or it is not allowed, nothing. */
export async function setBadge(count: number): Promise<void> {
  await navigator.setAppBadge?.(count).catch(() => {});
}
