import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";

/** The server waits 2 s for word that a thing was shown. Long after that, it has been pushed. */
const NEW_FOR_MS = 10_000;

const unconfirmed = new Map<string, (id: string) => void>();

/** Has `confirm` called once if the question or notice soon comes into a person's view. */
export function expectShown(id: string, confirm: (id: string) => void): void {
  unconfirmed.set(id, confirm);
  setTimeout(() => unconfirmed.delete(id), NEW_FOR_MS);
}

/** Marks an element as showing a question or notice. Saying so spares the device a push. */
export function useShown(id: string, element: RefObject<HTMLElement | null>): void {
  useLayoutEffect(() => {
    if (!unconfirmed.has(id)) return;
    let inView = false;
    function check(): void {
      if (!inView || document.hidden || document.querySelector("dialog[open]")) return;
      unconfirmed.get(id)?.(id);
      unconfirmed.delete(id);
      stop();
    }
    function stop(): void {
      observer.disconnect();
      document.removeEventListener("visibilitychange", check);
    }
    // A row whose edge alone peeps into the list does not count.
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
  }, [id, element]);
}
