import { t } from "../i18n";
import { signInHere } from "../state/session";
import { Callout } from "../ui/Callout";
import { Copyable } from "../ui/Copyable";
import { HomeScreenSteps } from "../ui/HomeScreenSteps";

/** What a sign-in link opens in a browser on iOS, in place of spending its code. */
export function Handoff() {
  const { insecure } = t.pushProblems;
  return (
    <main class="page sign-in handoff">
      <img src="/apple-touch-icon.png" alt="askrelay" width={60} height={60} />
      <h1>{t.handoffTitle}</h1>
      <section class="panel">
        <p>{t.handoffWhy}</p>
        <HomeScreenSteps last={t.stepOpenSignedIn} />
        {!isSecureContext && <Callout title={insecure.title}>{insecure.body}</Callout>}
        <p>{t.handoffFallback}</p>
        <Copyable text={location.href} />
      </section>
      <button type="button" class="quiet" onClick={signInHere}>
        {t.useHere}
      </button>
    </main>
  );
}
