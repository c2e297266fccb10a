import { Bot, CheckCheck, CloudOff } from "lucide";
import { useState } from "preact/hooks";
import { now } from "../api/clock";
import { Row } from "../cards/Row";
import { t } from "../i18n";
import { formatMoment } from "../i18n/time";
import { agentFilter, agents, isIdle, pendingCount, queue } from "../state/inbox";
import { route } from "../state/route";
import { hasList, savedAt } from "../state/snapshot";
import { connection, syncCount } from "../state/sync";
import { Blank, Loading } from "../ui/Blank";
import { Callout } from "../ui/Callout";
import { Dialog } from "../ui/Dialog";
import { Agents } from "./Agents";
import { Detail } from "./Detail";
import { PushInvite } from "./PushInvite";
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
        <Dialog title={t.agents} icon={Bot}>
          <Agents />
        </Dialog>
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
      {savedAt.value ? (
        <Callout icon={CloudOff} title={t.savedTitle}>
          {t.savedBody(formatMoment(savedAt.value))}
        </Callout>
      ) : (
        <PushInvite />
      )}
    </section>
  );
}

export function Inbox() {
  const { id } = route.value;
  if (!id && !hasList.value) return <Loading failing={connection.value !== "connecting"} />;
  if (!id && pendingCount.value === 0) {
    if (!savedAt.value) return <Welcome />;
    return (
      <Blank
        icon={CloudOff}
        title={t.savedTitle}
        body={t.savedEmpty(formatMoment(savedAt.value))}
      />
    );
  }
  return (
    <div class="split" data-open={id !== null}>
      <Queue />
      <div class="detail">{id && <Detail key={id} id={id} />}</div>
    </div>
  );
}
