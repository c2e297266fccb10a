import { signal } from "@preact/signals";
import { canRemember } from "../state/storage";

const running = document.querySelector<HTMLMetaElement>("meta[name=version]")?.content;

/** A newer version is installed, and this page is not it. */
export const outdated = signal(false);

/** Drafts, unsent answers and the caret outlast a reload. An open dialog or a search does not. */
function reloadIfUnnoticed(): void {
  const busy = document.querySelector("dialog[open], input:focus, form:focus-within");
  if (outdated.value && document.hidden && !busy && canRemember()) location.reload();
}

export function noteVersion(installed: string): void {
  outdated.value = installed !== running;
  document.addEventListener("visibilitychange", reloadIfUnnoticed);
  reloadIfUnnoticed();
}
