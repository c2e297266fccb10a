import { useState } from "preact/hooks";
import { Refusal } from "../api/http";
import { t } from "../i18n";

/** Runs one request at a time for a control, and words its failure. */
export function useAction() {
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState<string | null>(null);

  async function run(action: () => Promise<unknown>): Promise<void> {
    if (busy) return;
    setBusy(true);
    setFailure(null);
    try {
      await action();
    } catch (error) {
      setFailure(error instanceof Refusal ? error.message : t.failed);
    }
    setBusy(false);
  }

  const warning = failure && (
    <p class="warning" role="alert">
      {failure}
    </p>
  );
  return { run, busy, warning };
}
