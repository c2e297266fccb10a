function decode(base64url: string): Uint8Array<ArrayBuffer> {
  const binary = atob(base64url.replaceAll("-", "+").replaceAll("_", "/"));
  return Uint8Array.from(binary, (character) => character.charCodeAt(0));
}

/** The browser's subscription, made anew if it has none, it is `dead` or it is for another key. */
export async function subscriptionFor(
  manager: PushManager,
  publicKey: string,
  dead = false,
): Promise<PushSubscription> {
  const key = decode(publicKey);
  const held = await manager.getSubscription();
  const heldKey = new Uint8Array(held?.options.applicationServerKey ?? new ArrayBuffer(0));
  if (held && !dead && heldKey.join() === key.join()) return held;
  await held?.unsubscribe();
  return manager.subscribe({ userVisibleOnly: true, applicationServerKey: key });
}
