import { useEffect, useState } from "preact/hooks";
import type { Consent as Asked } from "../api/generated";
import { AnswerButton } from "../cards/AnswerButton";
import { isolated } from "../team/names";
import { Loading } from "../ui/Blank";
import { allow, type Failure, failureOf, getConsent } from "./api";
import { w } from "./words";

function Warning({ sentence, detail }: Failure) {
  return (
    <>
      <p class="warning" role="alert">
        {sentence}
      </p>
      {detail && <p lang="en">{detail}</p>}
    </>
  );
}

function placeOf(site: string): string {
  if (site === "localhost") return w.thisDevice;
  return site.endsWith(":") ? w.appFor(site) : site;
}

function Choice({ asked }: { asked: Asked }) {
  const [state, setState] = useState<"open" | "sending" | "left">("open");
  const [failure, setFailure] = useState<Failure | null>(null);

  function leaveFor(url: string): void {
    // An app's own scheme leaves this page open.
    setState("left");
    location.replace(url);
  }

  function onAllow(): void {
    setState("sending");
    setFailure(null);
    allow(asked.person).then(
      ({ url }) => leaveFor(url),
      (error) => {
        setFailure(failureOf(error));
        setState("open");
      },
    );
  }

  return (
    <section class="panel">
      <dl>
        <dt>{w.callsItself}</dt>
        <dd dir="auto">{asked.client ?? w.noName}</dd>
        {asked.publisher && <dt>{w.describedBy}</dt>}
        {asked.publisher && <dd>{asked.publisher}</dd>}
        <dt>{w.returnsTo}</dt>
        <dd>{placeOf(asked.site)}</dd>
        <dd class="address">{asked.redirectUri}</dd>
      </dl>
      <p>{w.mayDo(isolated(asked.person))}</p>
      {failure ? <Warning {...failure} /> : <p class="warning">{w.onlyIf}</p>}
      {state === "left" ? (
        <p role="status">{w.done}</p>
      ) : (
        <footer>
          <AnswerButton disabled={state !== "open"} onAnswer={() => leaveFor(asked.denyUrl)}>
            {w.deny}
          </AnswerButton>
          <AnswerButton look="primary" disabled={state !== "open"} onAnswer={onAllow}>
            {w.allow}
          </AnswerButton>
        </footer>
      )}
    </section>
  );
}

export function Consent() {
  const [asked, setAsked] = useState<Asked | null>(null);
  const [failure, setFailure] = useState<Failure | null>(null);
  useEffect(() => {
    getConsent().then(setAsked, (error) => setFailure(failureOf(error)));
  }, []);
  return (
    <main class="page sign-in consent">
      <img src="/icon.svg" alt="askrelay" width={44} height={44} />
      <h1>{failure ? w.refused : w.title}</h1>
      {asked && <Choice asked={asked} />}
      {failure && (
        <section class="panel">
          <Warning {...failure} />
          <button type="button" class="button" onClick={() => location.reload()}>
            {w.tryAgain}
          </button>
        </section>
      )}
      {!asked && !failure && <Loading />}
    </main>
  );
}
