import { useEffect, useState } from "preact/hooks";
import { request } from "../api/http";
import { explain } from "../api/refusals";
import { retryUntilDone } from "../api/retry";
import type { SignOn } from "../api/types";
import { t } from "../i18n";
import { linkRefusal, signIn } from "../state/session";
import { Copyable } from "../ui/Copyable";
import { lazy } from "../ui/lazy";

const SignOnButton = lazy(async () => (await import("../signOn/parts")).Button, { quiet: true });

export function SignIn() {
  const [code, setCode] = useState("");
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState<unknown>(null);
  const error = failure ?? linkRefusal.value;
  const [offer, setOffer] = useState<SignOn>();
  useEffect(() => {
    // In an upgrade, an older server refuses this route.
    retryUntilDone(() => request<SignOn>("GET", "sign-on")).then(setOffer, () => {});
  }, []);

  async function onSubmit(event: Event): Promise<void> {
    event.preventDefault();
    setBusy(true);
    await signIn(code).catch(setFailure);
    setBusy(false);
  }

  return (
    <main class="page sign-in">
      <img src="/icon.svg" alt="askrelay" width={56} height={56} />
      <h1>{t.signInTitle}</h1>
      {offer?.provider && <SignOnButton provider={offer.provider} only={offer.only} />}
      <form class="panel" onSubmit={onSubmit}>
        <p>{t.signInHow}</p>
        <label for="code">{t.signInCode}</label>
        <input
          id="code"
          type="text"
          placeholder="ABCD-EFGH"
          autocomplete="one-time-code"
          autocapitalize="characters"
          spellcheck={false}
          required
          value={code}
          onInput={(event) => setCode(event.currentTarget.value)}
        />
        {error ? (
          <p class="warning" role="alert">
            {explain(error)}
          </p>
        ) : null}
        <button type="submit" class="button primary" disabled={busy}>
          {t.signIn}
        </button>
      </form>
      <section class="panel">
        <h2>{t.getCode.title}</h2>
        <p>{t.getCode.elsewhere}</p>
        <p class="by-invitation">{t.getCode.team}</p>
        <p>{t.getCode.command}</p>
        <Copyable text="askrelay pair" />
      </section>
    </main>
  );
}
