import { t } from "../i18n";
import type { Pager } from "../state/pager";

export function More({ pager }: { pager: Pager }) {
  const state = pager.state.value;
  if (!pager.next.value && state !== "failed") return null;
  return (
    <div class="more">
      {state === "failed" && <p role="alert">{t.failed}</p>}
      <button
        type="button"
        class="button"
        aria-disabled={state === "loading"}
        onClick={() => state !== "loading" && pager.more()}
      >
        {state === "failed" ? t.tryAgain : t.showMore}
      </button>
    </div>
  );
}
