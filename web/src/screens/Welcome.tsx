import { Inbox, Sparkles } from "lucide";
import { useState } from "preact/hooks";
import { session } from "../api/http";
import { t } from "../i18n";
import { href } from "../state/route";
import { askSample } from "../state/sample";
import { isMakingToken } from "../state/tokens";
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

function Connect() {
  const [host, setHost] = useState("claude-code");
  const team = session.value?.team;
  const admin = session.value?.person.admin;
  // On a teammate's computer, the bare command would set up a private server of their own.
  const command = `askrelay connect ${host}`;
  return (
    <section class="panel">
      <h2>{t.connectTitle}</h2>
      <fieldset class="hosts" aria-label={t.connectHost}>
        {Object.entries(HOSTS).map(([id, name]) => (
          <button key={id} type="button" aria-pressed={id === host} onClick={() => setHost(id)}>
            {name}
          </button>
        ))}
      </fieldset>
      {team && <p>{admin ? t.issueTokenFirst : t.askForToken}</p>}
      <p>{team ? t.connectRunWithToken : t.connectRun}</p>
      <Copyable
        text={team ? `ASKRELAY_TOKEN=TOKEN ${command} --url ${location.origin}` : command}
      />
      <p>{team ? t.connectUrlWithToken : t.connectUrl}</p>
      <Copyable text={`${location.origin}/mcp`} />
    </section>
  );
}

function ConnectWithOwnToken() {
  const start = () => {
    isMakingToken.value = true;
  };
  return (
    <section class="panel">
      <h2>{t.connectTitle}</h2>
      <p>{t.makeTokenFirst}</p>
      <a class="button primary" href={href("settings")} onClick={start}>
        {t.makeToken}
      </a>
    </section>
  );
}

/** The empty inbox. */
export function Welcome() {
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
      {session.value?.personalTokens ? <ConnectWithOwnToken /> : <Connect />}
      {agents && agents.length > 0 && (
        <section class="panel">
          <h2>{t.agents}</h2>
          <AgentList agents={agents} />
        </section>
      )}
    </div>
  );
}
