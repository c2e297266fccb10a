import type { ComponentType } from "preact";
import { useRef } from "preact/hooks";
import type { Question } from "../api/types";
import { t } from "../i18n";
import { kindOf } from "../kinds";
import { ThreadIfAny } from "../messages/lazy";
import { cardTarget } from "../messages/state";
import { isDelayed, outgoingTo } from "../state/outbox";
import { useShown } from "../state/shown";
import { Route } from "../team/lazy";
import { Answering, type DockProps } from "./Answering";
import { CardHead } from "./CardHead";
import { Context } from "./Context";
import { useFocusAndScroll } from "./focus";
import { Sending, useLock } from "./lock";
import { Outcome } from "./Outcome";
import { Unsent } from "./Unsent";
import { Wording } from "./Wording";

export interface CardProps {
  question: Question;
  /** Fetching the long context or input has failed, and is being tried again. */
  failing: boolean;
}

export interface BodyProps extends CardProps {
  locked: boolean;
  /** The card is pending, and holds no reply that has yet to go out. */
  open: boolean;
}

/** The usual body of a card: the question, its context, and the fields that its kind has. */
export function Asked({ question, failing, locked, open }: BodyProps) {
  const { context, truncated } = question;
  const Fields = open ? kindOf(question).Fields : undefined;
  const mayHaveContext =
    context || !(question.unavailable || kindOf(question).lacksChoices?.(question));
  return (
    <>
      {(!Fields || kindOf(question).keepsWording) && <Wording question={question} />}
      <Context
        question={question}
        failing={failing}
        incomplete={truncated}
        titled={Boolean(mayHaveContext)}
        scrolls={Fields !== undefined}
      />
      {Fields && <Fields question={question} locked={locked} />}
    </>
  );
}

interface Props extends CardProps {
  Body?: ComponentType<BodyProps>;
  Dock?: ComponentType<DockProps>;
}

export function Card({ question, failing, Body = Asked, Dock = Answering }: Props) {
  const { id, status, truncated } = question;
  const kind = kindOf(question);
  const moves = question.route?.length;
  const card = useRef<HTMLElement>(null);
  // A card that opens without its long context or its files takes its full height at once, so
  // that the controls stay where they are when those come.
  const hasFiles = question.attachments !== undefined;
  const tall = useRef(truncated).current || hasFiles;
  const answerable = !question.outline && !kind.lacksChoices?.(question);
  const { fresh, handlers } = useLock(
    moves,
    answerable,
    kind.isLoading?.(question),
    question.edit?.version,
  );
  useFocusAndScroll(id, card, !truncated);
  useShown(id, card);

  const outgoing = outgoingTo(id);
  const locked = fresh || outgoing !== undefined;
  const unsent =
    outgoing !== undefined && isDelayed(id) && (status === "pending" || question.presumed);
  const open = status === "pending" && !unsent && answerable;
  const showsFields = open && kind.Fields !== undefined;

  return (
    <Sending.Provider value={outgoing !== undefined}>
      <article
        ref={card}
        class="card"
        tabIndex={-1}
        aria-label={t.questionFrom(question.agent.name)}
        data-question-id={id}
        data-status={status}
        data-tall={tall}
        data-files={hasFiles || undefined}
        {...handlers}
      >
        <CardHead question={question} />
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard needs the focus here to scroll it */}
        <section class="card-body" aria-label={t.question} tabIndex={0} data-form={showsFields}>
          {moves ? <Route question={question} /> : null}
          <Body question={question} failing={failing} locked={locked} open={open} />
          <ThreadIfAny target={cardTarget(question)} version={question.threadVersion} />
        </section>
        {unsent ? (
          <Unsent question={question} reply={outgoing} locked={fresh} />
        ) : status !== "pending" ? (
          <Outcome question={question} />
        ) : answerable ? (
          <Dock question={question} locked={locked} sending={outgoing !== undefined} />
        ) : null}
      </article>
    </Sending.Provider>
  );
}
