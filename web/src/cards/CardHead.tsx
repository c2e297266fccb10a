import { now } from "../api/clock";
import type { Question } from "../api/types";
import { t } from "../i18n";
import { isIdle } from "../state/inbox";
import { AgentName, Avatar } from "../ui/Agent";
import { Ago, Countdown } from "../ui/Time";

const PRESENCE_TEXT = { waiting: t.agentWaiting, away: t.agentAway, idle: t.agentIdle };

function Presence({ question }: { question: Question }) {
  const state = question.waiting ? "waiting" : isIdle(question, now.value) ? "idle" : "away";
  return (
    <p class="presence" data-state={state}>
      {PRESENCE_TEXT[state]}
    </p>
  );
}

export function CardHead({ question }: { question: Question }) {
  const { agent } = question;
  const pending = question.status === "pending";
  return (
    <header class="card-head">
      <Avatar name={agent.name} />
      <div class="card-who">
        <h2>
          <AgentName name={agent.name} tag={question.agentTag} />
        </h2>
        <p>
          <Ago at={question.createdAt} />
          {agent.client && agent.client !== agent.name && <bdi>{agent.client}</bdi>}
        </p>
      </div>
      {pending && <Countdown until={question.expiresAt} />}
      {pending && <Presence question={question} />}
    </header>
  );
}
