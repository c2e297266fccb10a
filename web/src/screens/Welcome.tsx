import { Inbox } from "lucide";
import { useState } from "preact/hooks";
import { t } from "../i18n";
import { Blank } from "../ui/Blank";
import { Copyable } from "../ui/Copyable";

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
  return (
    <div class="page welcome">
      <Blank icon={Inbox} title={t.emptyTitle} body={t.emptyBody} />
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
    </div>
  );
}
