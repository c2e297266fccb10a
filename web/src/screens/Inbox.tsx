import { CheckCheck } from "lucide";
import { useState } from "preact/hooks";
import { now } from "../api/clock";
import { Row } from "../cards/Row";
import { t } from "../i18n";
import { agentFilter, agents, isIdle, pendingCount, queue } from "../state/inbox";
import { route } from "../state/route";
import { connection, syncCount } from "../state/sync";
import { Blank, Loading } from "../ui/Blank";
import { Detail } from "./Detail";
import { Welcome } from "./Welcome";

/** Rows are added as the list is scrolled, so a thousand questions cost no more than a few. */
const ROWS_AT_A_TIME = 40;

function AgentFilter() {
  if (agents.value.size < 2 && !agentFilter.value) return null;
  return (
    <select
      aria-label={t.filter}
      value={agentFilter.value}
      onChange={(event) => {
        agentFilter.value = event.currentTarget.value;
      }}
    >
      <option value="">{t.allAgents}</option>
      {[...agents.value].map(([name, count]) => (
        <option key={name} value={name}>
          {`${name} (${count})`}
        </option>
      ))}
    </select>
  );
}

function Queue() {
  const [limit, setLimit] = useState(ROWS_AT_A_TIME);
  const questions = queue.value;
  const openAt = questions.findIndex(({ id }) => id === route.value.id);
  const shown = questions.slice(0, Math.max(limit, openAt + 5));

  function onScroll({ currentTarget }: Event): void {
    const { scrollTop, scrollHeight, clientHeight } = currentTarget as HTMLElement;
    if (scrollHeight - scrollTop < 3 * clientHeight) setLimit(shown.length + ROWS_AT_A_TIME);
  }

  return (
    <section class="list" aria-label={t.sections.inbox}>
      <div class="list-head">
        <h2>{t.sections.inbox}</h2>
        <AgentFilter />
      </div>
      <div class="list-body" onScroll={onScroll}>
        {shown.length === 0 && syncCount.value > 0 && (
          <Blank icon={CheckCheck} title={t.allClear} />
        )}
        <ul>
          {shown.map((question) => (
            <Row key={question.id} question={question} idle={isIdle(question, now.peek())} />
          ))}
        </ul>
      </div>
    </section>
  );
}

export function Inbox() {
  const { id } = route.value;
  if (!id && syncCount.value === 0) return <Loading failing={connection.value !== "connecting"} />;
  if (!id && pendingCount.value === 0) return <Welcome />;
  return (
    <div class="split" data-open={id !== null}>
      <Queue />
      <div class="detail">{id && <Detail key={id} id={id} />}</div>
    </div>
  );
}
