import { ChevronRight } from "lucide";
import { useEffect, useState } from "preact/hooks";
import { retryUntilDone } from "../api/retry";
import type { Question } from "../api/types";
import { Request } from "../approvals/ApprovalCard";
import { reveal } from "../approvals/invisible";
import { NotSentWarning } from "../cards/Fate";
import { RowText } from "../cards/RowText";
import { t } from "../i18n";
import { ThreadIfAny } from "../messages/lazy";
import { cardTarget } from "../messages/state";
import { outgoingTo } from "../state/outbox";
import { findQuestion, loadQuestion } from "../state/questions";
import { isolated } from "../team/names";
import { Route } from "../team/Route";
import { AgentName } from "../ui/Agent";
import { Icon } from "../ui/Icon";
import { Ago, Countdown } from "../ui/Time";
import { Urgent } from "../ui/Urgent";
import type { Group } from "./grouping";
import { obstacleTo, stillOpen } from "./standing";
import { w } from "./words";

interface MemberProps {
  frozen: Question;
  onOpen(id: string): void;
}

/** One question of a section, which opens its own card. It keeps its place once it has ended. */
function Member({ frozen, onOpen }: MemberProps) {
  const { id, agent, agentTag, createdAt, priority } = frozen;
  const open = stillOpen(frozen);
  const status = findQuestion(id)?.status;
  const ending = outgoingTo(id) ? t.sending : status ? t.statuses[status] : w.noLongerOpen;
  return (
    <button type="button" class="member" onClick={() => onOpen(id)}>
      <span class="unseen">{w.openOne}</span>
      <AgentName name={reveal(agent.name)} tag={agentTag} />
      <Urgent priority={priority} />
      <Ago at={createdAt} />
      {open ? <Countdown until={open.expiresAt} /> : <span class="ending">{ending}</span>}
      <Icon of={ChevronRight} />
    </button>
  );
}

function Members({ group, onOpen }: Pick<Props, "group" | "onOpen">) {
  const [listed, setListed] = useState(false);
  if (group.length === 1) return <Member frozen={group[0]} onOpen={onOpen} />;
  const counts = new Map<string, number>();
  for (const { agent } of group) counts.set(agent.name, (counts.get(agent.name) ?? 0) + 1);
  return (
    <>
      <ul class="askers" aria-label={w.askedBy}>
        {[...counts].map(([name, count]) => (
          <li key={name}>
            <bdi>{reveal(name)}</bdi> <b>×{count}</b>
          </li>
        ))}
      </ul>
      <details onToggle={({ currentTarget }) => setListed(currentTarget.open)}>
        <summary>{w.oneByOne}</summary>
        {listed && group.map((each) => <Member key={each.id} frozen={each} onOpen={onOpen} />)}
      </details>
    </>
  );
}

/** How many people must say yes, and who has so far to any of these. */
function Yeses({ open }: { open: Question[] }) {
  const needed = open[0]?.approvers;
  if (!needed) return null;
  const lines = open
    .flatMap(({ approvals = [] }) => approvals)
    .map(({ person, note }) => w.saidYes(isolated(person)) + (note ? `: ${reveal(note)}` : "."));
  return (
    <div class="yeses">
      {[w.needs(needed), ...new Set(lines)].map((line) => (
        <p key={line}>{line}</p>
      ))}
    </div>
  );
}

/** Fetches a question that the lists hold only in part. True while that fails. */
function useLoading(id?: string): boolean {
  const [failing, setFailing] = useState(false);
  useEffect(() => {
    if (!id) return;
    let wanted = true;
    const onFailure = () => setFailing(true);
    retryUntilDone(
      () => loadQuestion(id),
      () => wanted,
      onFailure,
    ).catch(onFailure);
    return () => {
      wanted = false;
    };
  }, [id]);
  return failing;
}

/** Hides one question's own answer, sent or not, which a card would show above the request. */
const asAsked = (question: Question): Question => ({ ...question, id: "", answer: null });

interface Props {
  group: Group;
  /** One of the group, with nothing left out, once the device has that. */
  whole?: Question;
  onOpen(id: string): void;
}

/** One distinct request, whole, and who asks it. Any other kind of question is only named. */
export function Section({ group, whole, onOpen }: Props) {
  const question = whole ?? group[0];
  const open = group.flatMap((each) => stillOpen(each) ?? []);
  const failing = useLoading(question.permission && !whole ? open[0]?.id : undefined);
  const obstacles = new Set(group.filter(stillOpen).flatMap((each) => obstacleTo(each) ?? []));

  return (
    <li class="review-section" data-ended={open.length === 0}>
      {question.permission ? (
        <>
          {question.route?.some(({ note }) => note) && <Route question={question} />}
          {whole || open.length > 0 ? (
            <Request question={asAsked(question)} failing={failing} />
          ) : (
            <RowText question={question} />
          )}
          {question.threadVersion && (
            <ThreadIfAny target={cardTarget(question)} version={question.threadVersion} />
          )}
        </>
      ) : (
        <RowText question={question} />
      )}
      <Yeses open={open} />
      {open[0] && <NotSentWarning question={open[0]} />}
      {[...obstacles].map((obstacle) => (
        <p key={obstacle} class="obstacle">
          {w.obstacles[obstacle]}
        </p>
      ))}
      <Members group={group} onOpen={onOpen} />
    </li>
  );
}
