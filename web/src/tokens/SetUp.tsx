import { Fragment } from "preact";
import { useState } from "preact/hooks";
import { Select } from "../admin/forms";
import { request } from "../api/http";
import type { SetUps } from "../api/types";
import { t } from "../i18n";
import { Loading } from "../ui/Blank";
import { Copyable } from "../ui/Copyable";
import { usePoll } from "../ui/poll";
import { w } from "./words";

const RETRY_MS = 3000;
const SYSTEMS: [string, string][] = [
  ["darwin", "macOS"],
  ["linux", "Linux"],
  ["win32", "Windows"],
];

function likelySystem(): string {
  if (navigator.userAgent.includes("Windows")) return "win32";
  return navigator.userAgent.includes("Mac") ? "darwin" : "linux";
}

/** The steps of `askrelay connect` for a host. The secret is filled in here, and never sent back. */
export function SetUp({ secret }: { secret: string }) {
  const [host, setHost] = useState("claude-code");
  const [system, setSystem] = useState(likelySystem);
  const [loaded, setLoaded] = useState<Record<string, SetUps>>({});
  const found = loaded[system];

  async function load(): Promise<void> {
    if (found) return;
    const setUps = await request<SetUps>("GET", `set-ups?platform=${system}`);
    setLoaded((earlier) => ({ ...earlier, [system]: setUps }));
  }

  const failing = usePoll(load, RETRY_MS, [system, found]);
  const hosts = Object.values(loaded)[0]?.hosts;
  if (!hosts) return <Loading failing={failing} />;
  const steps = found?.hosts.find(({ id }) => id === host)?.steps;
  return (
    <div class="set-up">
      <div class="choices">
        <Select
          label={t.connectHost}
          options={hosts.map(({ id, title }) => [id, title])}
          value={host}
          onChange={setHost}
        />
        <Select label={w.system} options={SYSTEMS} value={system} onChange={setSystem} />
      </div>
      {found ? (
        steps?.map(({ where, text }) => (
          <Fragment key={`${host} ${where}`}>
            <p class="explain" lang="en">
              {where}
            </p>
            {text && <Copyable text={text.replaceAll(found.placeholder, secret)} />}
          </Fragment>
        ))
      ) : (
        <Loading failing={failing} />
      )}
    </div>
  );
}
