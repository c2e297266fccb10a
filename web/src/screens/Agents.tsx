import { t } from "../i18n";
import { loadAgents, type RosterEntry, roster } from "../state/roster";
import { AgentName, Avatar } from "../ui/Agent";
import { Loading } from "../ui/Blank";
import { usePoll } from "../ui/poll";
import { Ago } from "../ui/Time";

const POLL_MS = 5000;

export const useRoster = () => ({ failing: usePoll(loadAgents, POLL_MS), agents: roster.value });

export function AgentList({ agents }: { agents: RosterEntry[] }) {
  return (
    <ul class="agents">
      {agents.map(({ name, tag, client, seenAt, connected, waiting, questions }, place) => {
        const state = waiting ? "waiting" : connected ? "connected" : "away";
        return (
          <li key={place}>
            <Avatar name={name} />
            <AgentName name={name} tag={tag ?? undefined} />
            <span class="state" data-state={state}>
              {t.agentStates[state]}
            </span>
            <p>
              {client && client !== name && <bdi>{client} · </bdi>}
              {questions > 0 ? t.questionCount(questions) : <Ago at={seenAt} />}
            </p>
          </li>
        );
      })}
    </ul>
  );
}

/** The content of the inbox's Agents dialog. */
export function Agents() {
  const { agents, failing } = useRoster();
  if (!agents || failing) return <Loading failing={failing} />;
  return agents.length > 0 ? <AgentList agents={agents} /> : <p class="explain">{t.noAgents}</p>;
}
