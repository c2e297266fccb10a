// The card of a question that needs a yes from several people: its kind's own card, with the count.

import "./approvers.css";
import { Check, Undo2 } from "lucide";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Question } from "../api/types";
import { Request } from "../approvals/ApprovalCard";
import { Deciding } from "../approvals/Deciding";
import { decisionOf } from "../approvals/summary";
import { Answering, type DockProps } from "../cards/Answering";
import { Asked, type BodyProps, Card, type CardProps } from "../cards/Card";
import { NotSentWarning } from "../cards/Fate";
import { t } from "../i18n";
import { fates, markSeen } from "../state/fates";
import { hasMyYes } from "../state/inbox";
import { listOf } from "../team/names";
import { Icon } from "../ui/Icon";
import { Count, Notes } from "./Count";
import { w } from "./words";

function Body(props: BodyProps) {
  return (
    <>
      <Count question={props.question} />
      {props.question.permission ? <Request {...props} /> : <Asked {...props} />}
      <Notes question={props.question} />
    </>
  );
}

const Controls = (props: DockProps) =>
  props.question.permission ? <Deciding {...props} /> : <Answering {...props} />;

/** For someone who has said yes. They can get the controls back, to say no or to edit. */
function Done(props: DockProps) {
  const { question, locked, sending } = props;
  const { id, approvers = 1, approvals = [] } = question;
  const [changing, setChanging] = useState(false);
  const fate = fates.get(id);
  // This shows that a yes which waited for the network has gone through.
  useLayoutEffect(() => {
    if (fate?.kind === "sent" && !document.hidden) markSeen(id);
  }, [id, fate]);
  // A yes or an edit that was sent from the controls leaves nothing more to change.
  useLayoutEffect(() => void (sending || setChanging(false)), [sending]);

  if (changing) return <Controls {...props} />;
  return (
    <div class="dock">
      <div class="dock-controls outcome" data-tone="answered" role="status">
        <NotSentWarning question={question} />
        <div class="outcome-head">
          <Icon of={Check} />
          <div>
            <h3>{w.done}</h3>
            <p>{w.waiting(approvers - approvals.length)}</p>
          </div>
        </div>
      </div>
      <div class="dock-footer">
        <button
          type="button"
          class="quiet"
          aria-disabled={locked}
          onClick={() => setChanging(true)}
        >
          <Icon of={Undo2} />
          {t.takeBack}
        </button>
      </div>
    </div>
  );
}

const Dock = (props: DockProps) =>
  hasMyYes(props.question) ? <Done {...props} /> : <Controls {...props} />;

/** Names everyone in the outcome of a yes. The last one's note is among the others. */
function withAllNames(question: Question): Question {
  const isYes = question.answer === true || decisionOf(question)?.behavior === "allow";
  const names = question.approvals?.map(({ person }) => person);
  return isYes && names ? { ...question, answeredBy: listOf(names), note: null } : question;
}

export const ApproversCard = ({ question, failing }: CardProps) => (
  <Card question={withAllNames(question)} failing={failing} Body={Body} Dock={Dock} />
);
