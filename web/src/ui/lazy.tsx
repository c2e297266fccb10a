import { signal } from "@preact/signals";
import { CloudOff } from "lucide";
import { type FunctionComponent, h } from "preact";
import { useEffect, useLayoutEffect } from "preact/hooks";
import { t } from "../i18n";
import { outdated } from "../pwa/update";
import { syncCount } from "../state/connection";
import { canRemember } from "../state/storage";
import { Blank, Loading } from "./Blank";

function Missing() {
  // A new deployment has removed this version's files. Reloading gets the new ones, and keeps the
  // drafts.
  useLayoutEffect(() => {
    if (outdated.value && canRemember()) location.reload();
  }, [outdated.value]);
  return (
    <div class="missing" role="alert">
      <Blank icon={CloudOff} title={t.missingTitle} body={t.missingBody} />
      <button type="button" class="button" onClick={() => location.reload()}>
        {t.reload}
      </button>
    </div>
  );
}

interface Options<Props> {
  /** Show nothing until the code is in. */
  quiet?: boolean;
  /** Show this until then. */
  Meanwhile?: FunctionComponent<Props>;
}

/** A component whose code is fetched when it is first shown. */
export function lazy<Props extends object>(
  load: () => Promise<FunctionComponent<Props>>,
  { quiet, Meanwhile }: Options<Props> = {},
): FunctionComponent<Props> {
  const loaded = signal<FunctionComponent<Props> | null>(null);
  const failed = signal(false);

  async function fetchCode(): Promise<void> {
    try {
      loaded.value ??= await load();
    } catch {
      failed.value = true;
    }
  }

  return (props) => {
    useLayoutEffect(() => void fetchCode(), [syncCount.value]);
    if (loaded.value) return h(loaded.value, props);
    if (Meanwhile) return h(Meanwhile, props);
    if (quiet) return null;
    return failed.value ? <Missing /> : <Loading />;
  };
}

const PREFETCH_MS = 2000;

/** With no service worker to keep a part's code, it could not be fetched once the network has gone. */
export function usePrefetch(load: () => Promise<unknown>): void {
  useEffect(() => {
    if (navigator.serviceWorker?.controller) return;
    const timer = setTimeout(() => navigator.onLine && load().catch(() => {}), PREFETCH_MS);
    return () => clearTimeout(timer);
  }, []);
}
