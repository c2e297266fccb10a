import { useEffect, useState } from "preact/hooks";

/** Calls `load` now, and then at intervals while the page is visible. True while it is failing. */
export function usePoll(load: () => Promise<unknown>, everyMs: number, causes: unknown[] = []) {
  const [failing, setFailing] = useState(false);
  useEffect(() => {
    const poll = () =>
      load().then(
        () => setFailing(false),
        () => setFailing(true),
      );
    const pollIfSeen = () => document.hidden || poll();
    void poll();
    const timer = setInterval(pollIfSeen, everyMs);
    document.addEventListener("visibilitychange", pollIfSeen);
    return () => {
      clearInterval(timer);
      document.removeEventListener("visibilitychange", pollIfSeen);
    };
  }, [everyMs, ...causes]);
  return failing;
}
