import { Inbox, Sparkles } from "lucide";
import { useState } from "preact/hooks";
import { t } from "../i18n";
import { askSample } from "../state/sample";
import { useAction } from "../ui/action";
import { Blank } from "../ui/Blank";
import { Copyable } from "../ui/Copyable";
import { Icon } from "../ui/Icon";
import { AgentList, useRoster } from "./Agents";
import { PushInvite } from "./PushInvite";

const HOSTS = {
  "claude-code": "Claude Code",
  codex: "Codex",
  opencode: "opencode",
  gemini: "Gemini",
  cursor: "Cursor",
  crush: "Crush",
  hermes: "Hermes",
};

/** The empty inbox. */
export function Welcome() {
  const [host, setHost] = useState("claude-code");
  const { agents } = useRoster();
  const { run, busy, warning } = useAction();
  return (
    <div class="page welcome">
      <Blank icon={Inbox} title={t.emptyTitle} body={t.emptyBody} />
      <button
        type="button"
        class="button small sample"
        aria-disabled={busy}
        onClick={() => run(askSample)}
      >
        <Icon of={Sparkles} />
        {t.sendSample}
      </button>
      {warning}
      <PushInvite />
      <section class="panel">
        <h2>{t.connectTitle}</h2>
        <fieldset class="hosts" aria-label={t.connectHost}>
          {Object.entries(HOSTS).map(([id, name]) => (
            <button key={id} type="button" aria-pressed={id === host} onClick={() => setHost(id)}>
              {name}
            </button>
          ))}
        </fieldset>
        <p>{t.connectRun}</p>
        <Copyable text={`askrelay connect ${host}`} />
        <p>{t.connectUrl}</p>
        <Copyable text={`${location.origin}/mcp`} />
      </section>
      {agents && agents.length > 0 && (
        <section class="panel">
          <h2>{t.agents}</h2>
          <AgentList agents={agents} />
        </section>
      )}
    </div>
  );
}
