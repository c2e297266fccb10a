// What a card says about a reply of this person's that was not simply used.

import { useLayoutEffect } from "preact/hooks";
import type { Question, Reply } from "../api/types";
import { HeldFiles } from "../files/lazy";
import { t } from "../i18n";
import { kindOf } from "../kinds";
import { SendOnButton } from "../messages/lazy";
import { cardTarget } from "../messages/state";
import { draftOf, typedText } from "../state/drafts";
import { fates, markSeen, needsSeeing, wasUnused } from "../state/fates";
import { outgoingTo } from "../state/outbox";
import { isSample } from "../state/sample";
import { Copyable } from "../ui/Copyable";
import { AnswerView, answerText } from "./AnswerView";

/** A reply that is not, or not yet, the question's answer. */
export function ReplyView({ question, reply }: { question: Question; reply: Reply }) {
  return (
    <>
      {reply.answer === undefined && <p class="answer">{t.declineConfirm}</p>}
      <AnswerView question={question} answer={reply.answer} note={reply.note} unsent />
    </>
  );
}

/** On a pending card: why the person's earlier reply did not go. */
export function NotSentWarning({ question }: { question: Question }) {
  const fate = fates.get(question.id);
  // A question that needs several people is still pending after a yes was sent.
  if (!fate || fate.kind === "takenBack" || fate.kind === "sent") return null;
  const { answer } = fate.reply;
  const given = answer === undefined ? t.decline : answerText(question, answer, true);
  const why = fate.kind === "unconfirmed" ? t.unconfirmed(given.slice(0, 80)) : fate.why;
  return (
    <p class="warning" role="alert">
      {t.refused(why ?? t.answerAgain)}
    </p>
  );
}

/** On a card that has ended or gone: what became of the reply, until the person has seen it. */
export function FateWarning({ id }: { id: string }) {
  const fate = fates.get(id);
  // The card already shows that the reply went through, so opening it counts as seeing that.
  useLayoutEffect(() => {
    if (fate?.kind === "sent" && !document.hidden) markSeen(id);
  }, [id, fate]);

  const text = fate && t.fateSentences[fate.kind];
  if (!text) return null;
  return (
    <div class="warning fate">
      <p>{text}</p>
      {needsSeeing(fate) && (
        <button type="button" class="button small" onClick={() => markSeen(id)}>
          {t.gotIt}
        </button>
      )}
    </div>
  );
}

/** What the person had chosen or typed for a question that ended without it. */
export function Unused({ id, question }: { id: string; question?: Question }) {
  const fate = fates.get(id);
  const text = typedText(draftOf(id));
  const { files } = draftOf(id);
  // While a reply is being sent, the question may have ended with that very reply.
  if (outgoingTo(id) || fate?.kind === "arrived") return null;
  // Typed words are shown once, below, where they can be copied.
  const chosen = fate && wasUnused(fate) && question && !kindOf(question).answerIsTyped;
  const answer = chosen ? fate.reply.answer : undefined;
  const late = [question && answer !== undefined && answerText(question, answer, true), text]
    .filter(Boolean)
    .join("\n");
  return (
    <>
      {chosen && (
        <div class="kept">
          <h3 class="eyebrow">{t.unusedReply}</h3>
          <ReplyView question={question} reply={{ ...fate.reply, note: undefined }} />
        </div>
      )}
      {text && (
        <div class="kept">
          <h3 class="eyebrow">{t.keptText}</h3>
          <Copyable text={text} />
        </div>
      )}
      {files && (
        <div class="kept">
          <h3 class="eyebrow">{t.keptFiles}</h3>
          <HeldFiles files={files} unused />
        </div>
      )}
      {(late || files) && question && !isSample(question) && (
        <SendOnButton target={cardTarget(question)} late={{ text: late, files }} />
      )}
    </>
  );
}
