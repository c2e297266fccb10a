import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";

/**
 * The server pushes a question unless it hears within 2 s that it was shown. After this, stop
 * watching.
 */
const NEW_FOR_MS = 10_000;

const unconfirmed = new Map<string, (id: string) => void>();

/** Calls `confirm` once, if the question or notice soon comes into the person's view. */
export function expectShown(id: string, confirm: (id: string) => void): void {
  unconfirmed.set(id, confirm);
  setTimeout(() => unconfirmed.delete(id), NEW_FOR_MS);
}

/**
 * Watches the element that shows a question or notice, or several. Once it is seen, this device
 * needs no push.
 */
export function useShown(shown: string | string[], element: RefObject<HTMLElement | null>): void {
  useLayoutEffect(() => {
    const ids = [shown].flat().filter((id) => unconfirmed.has(id));
    if (ids.length === 0) return;
    let inView = false;
    function check(): void {
      if (!inView || document.hidden || document.querySelector("dialog[open]")) return;
      for (const id of ids) {
        unconfirmed.get(id)?.(id);
        unconfirmed.delete(id);
      }
      stop();
    }
    function stop(): void {
      observer.disconnect();
      document.removeEventListener("visibilitychange", check);
    }
    // A row counts as seen only when at least half of it is in view.
    const observer = new IntersectionObserver(
      (entries) => {
        inView = (entries.at(-1)?.intersectionRatio ?? 0) >= 0.5;
        check();
      },
      { threshold: 0.5 },
    );
    observer.observe(element.current as HTMLElement);
    document.addEventListener("visibilitychange", check);
    return stop;
  }, [String(shown), element]);
}
