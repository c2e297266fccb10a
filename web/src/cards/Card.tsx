import { useRef } from "preact/hooks";
import type { Question } from "../api/types";
import { t } from "../i18n";
import { Markdown } from "../markdown/Markdown";
import { useShown } from "../state/arrivals";
import { outbox } from "../state/outbox";
import { Loading } from "../ui/Blank";
import { Answering } from "./Answering";
import { CardHead } from "./CardHead";
import { FormItems } from "./FormItems";
import { useGuard } from "./guard";
import { Outcome } from "./Outcome";
import { usePlace } from "./place";
import { Unsent } from "./Unsent";
import { Wording } from "./Wording";

interface Props {
  question: Question;
  /** Fetching the long context has failed, and is being tried again. */
  failing: boolean;
}

export function Card({ question, failing }: Props) {
  const { id, status, context, truncated } = question;
  const card = useRef<HTMLElement>(null);
  // A card that opens without its long context takes its full height at once, so that the
  // controls stay where they are when the context comes.
  const tall = useRef(truncated).current;
  const { fresh, handlers } = useGuard();
  usePlace(id, card, !truncated);
  useShown(id, card);

  const outgoing = outbox.value[id];
  const locked = fresh || outgoing !== undefined;
  const unsent = outgoing !== undefined && outgoing.failures > 0;
  const showsForm = question.type === "form" && status === "pending" && !unsent;

  return (
    <article
      ref={card}
      class="card"
      tabIndex={-1}
      aria-label={t.questionFrom(question.agent.name)}
      data-question-id={id}
      data-status={status}
      data-tall={tall}
      {...handlers}
    >
      <CardHead question={question} />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard needs the focus here to scroll it */}
      <section class="card-body" aria-label={t.question} tabIndex={0} data-form={showsForm}>
        {!showsForm && <Wording question={question} />}
        {(context || truncated) && (
          <section class="context" aria-label={t.context} tabIndex={showsForm ? 0 : undefined}>
            <h3 class="eyebrow">{t.context}</h3>
            {context ? <Markdown source={context} /> : <Loading failing={failing} />}
          </section>
        )}
        {showsForm && <FormItems question={question} locked={locked} />}
      </section>
      {status !== "pending" ? (
        <Outcome question={question} />
      ) : unsent ? (
        <Unsent question={question} reply={outgoing.reply} />
      ) : (
        <Answering question={question} locked={locked} sending={outgoing !== undefined} />
      )}
    </article>
  );
}
