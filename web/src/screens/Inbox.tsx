import { Bot, CheckCheck, CloudOff } from "lucide";
import { RowList } from "../cards/RowList";
import { t } from "../i18n";
import { formatMoment } from "../i18n/time";
import { agentFilter, agents, pendingCount, queue } from "../state/inbox";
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
  const questions = queue.value;
  return (
    <section class="list" aria-label={t.sections.inbox}>
      <div class="list-head">
        <h2>{t.sections.inbox}</h2>
        <AgentFilter />
        <Dialog title={t.agents} icon={Bot}>
          <Agents />
        </Dialog>
      </div>
      <RowList questions={questions}>
        {questions.length === 0 && syncCount.value > 0 && (
          <Blank icon={CheckCheck} title={t.allClear} />
        )}
      </RowList>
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
