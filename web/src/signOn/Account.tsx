import { Building2 } from "lucide";
import { useState } from "preact/hooks";
import { request } from "../api/http";
import type { SignOnAccount, SignOnLink } from "../api/types";
import { Setting } from "../settings/Setting";
import { syncCount } from "../state/connection";
import { isolated } from "../team/names";
import { useAction } from "../ui/action";
import { usePoll } from "../ui/poll";
import { w } from "./words";

const POLL_MS = 60_000;

async function link(): Promise<void> {
  location.assign((await request<SignOnLink>("POST", "sign-on/account")).url);
}

function about({ account, admitted }: SignOnAccount): string {
  if (account === null) return w.notLinked;
  return (admitted ? w.linked : w.notAdmitted)(isolated(account));
}

/** The section of Settings in which a person links their account at the identity provider. */
export function Account() {
  const [found, setFound] = useState<SignOnAccount | null>(null);
  const { run, busy, warning } = useAction();
  const load = () => request<SignOnAccount>("GET", "sign-on/account").then(setFound);
  usePoll(load, POLL_MS, [syncCount.value]);
  if (!found) return null;
  return (
    <section class="sign-on-account" aria-labelledby="sign-on">
      <h3 id="sign-on" class="eyebrow">
        {w.signOn}
      </h3>
      <div class="group wide-action">
        <Setting icon={Building2} title={w.account} body={about(found)}>
          {!found.admitted && (
            <button type="button" class="button small" disabled={busy} onClick={() => run(link)}>
              {found.account === null ? w.link : w.signInAgain}
            </button>
          )}
        </Setting>
      </div>
      {warning}
    </section>
  );
}
