import { CircleCheck, CloudOff, Hourglass, TriangleAlert } from "lucide";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { Question } from "../api/types";
import { decisionOf, decisionText } from "../approvals/summary";
import { AnswerButton } from "../cards/AnswerButton";
import { RowText } from "../cards/RowText";
import { t } from "../i18n";
import { type Fate, fates, markSeen, wasUnused } from "../state/fates";
import { isDelayed, outgoingTo, outlastsPage } from "../state/outbox";
import { findQuestion } from "../state/questions";
import { toast } from "../state/toast";
import { AgentName } from "../ui/Agent";
import { STILL_MS } from "../ui/guard";
import { Icon } from "../ui/Icon";
import { countKinds } from "./standing";
import { w } from "./words";

/** The view stays for this long after all went through, so that a second tap lands on nothing. */
const CLOSES_AFTER_MS = STILL_MS + 300;

export interface Sent {
  questions: Question[];
  allowing: boolean;
}

/** Says why a reply was not used, and how its question ended instead. */
function whyNot({ kind, why, question }: Fate): string {
  if (kind !== "late" || !question) return why ?? w.whyNot[kind] ?? t.answerAgain;
  const decision = decisionOf(question);
  const ending = decision ? decisionText(decision) : t.statuses[question.status];
  return w.endedFirst(question.answeredBy ? t.by(ending, question.answeredBy) : ending);
}

/** Whether a yes that went through may not have been the last that its question needs. */
function isOnlyCounted({ id, approvers }: Question): boolean {
  const question = findQuestion(id);
  return !!approvers && !(question && decisionOf(question)?.behavior === "allow");
}

interface Props extends Sent {
  onTakeBack(): void;
  onDone(): void;
}

/** What has become of the replies that were given together. */
export function Report({ questions, allowing, onTakeBack, onDone }: Props) {
  const root = useRef<HTMLDivElement>(null);
  // A fate may be erased later, as when another tab answers again, and that is no success of these.
  const failures = useRef(new Map<string, Fate>()).current;
  for (const { id } of questions) {
    const fate = fates.get(id);
    if (fate?.kind === "sent" || fate?.kind === "arrived") failures.delete(id);
    else if (fate) failures.set(id, fate);
  }
  const failed = questions.filter(({ id }) => failures.has(id));
  const unsent = questions.filter(({ id }) => !failures.has(id) && outgoingTo(id));
  const done = questions.filter(({ id }) => !failures.has(id) && !outgoingTo(id));
  const isWaiting = unsent.some(({ id }) => isDelayed(id));
  const isClean = done.length === questions.length;
  const counted = done.filter(isOnlyCounted).length;
  const doneText = allowing
    ? w.allowed(done.length - counted, counted)
    : w.refused(...countKinds(done));

  function finish(): void {
    for (const { id } of questions) {
      const fate = fates.latest(id);
      if (!document.hidden && (fate?.kind === "sent" || wasUnused(fate))) markSeen(id);
    }
    toast.value = done.length > 0 ? { done: doneText } : null;
    onDone();
  }

  // The button that was pressed has gone, and the focus with it.
  useLayoutEffect(() => root.current?.focus(), []);
  useEffect(() => {
    if (!isClean) return;
    const timer = setTimeout(finish, CLOSES_AFTER_MS);
    return () => clearTimeout(timer);
  }, [isClean]);

  const [tone, icon, title] = isClean
    ? ["done", CircleCheck, doneText]
    : isWaiting
      ? ["unsent", CloudOff, w.notSentYet(unsent.length, allowing)]
      : unsent.length > 0
        ? ["sending", Hourglass, t.sending]
        : ["unsent", TriangleAlert, w.notThrough(failed.length, questions.length)];

  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard needs the focus here to scroll it */}
      <div class="card-body report" ref={root} tabIndex={0}>
        <div class="report-head" role="status" data-state={tone}>
          <Icon of={icon} />
          <h3>{title}</h3>
          {isWaiting && <p>{unsent.every(({ id }) => outlastsPage(id)) ? w.saved : t.notSaved}</p>}
          {!isClean && done.length > 0 && <p>{doneText}</p>}
        </div>
        {failed.length > 0 && (
          <ul aria-label={w.notUsed}>
            {failed.map((question) => (
              <li key={question.id} class="review-section">
                <AgentName name={question.agent.name} tag={question.agentTag} />
                <RowText question={question} />
                <p class="warning">{whyNot(failures.get(question.id) as Fate)}</p>
              </li>
            ))}
          </ul>
        )}
      </div>
      {(isWaiting || (failed.length > 0 && unsent.length === 0)) && (
        <div class="review-dock">
          <div class={isWaiting ? "pair" : "refusing"}>
            {isWaiting && (
              <AnswerButton disabled={false} onAnswer={onTakeBack}>
                {w.takeBack}
              </AnswerButton>
            )}
            <AnswerButton look="primary" disabled={false} onAnswer={finish}>
              {isWaiting ? w.leaveThem : t.gotIt}
            </AnswerButton>
          </div>
        </div>
      )}
    </>
  );
}
