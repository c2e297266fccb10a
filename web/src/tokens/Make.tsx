import "../admin/sheets.css";
import "./tokens.css";
import { useState } from "preact/hooks";
import { NameField, SecretOnce, Select, Sheet } from "../admin/forms";
import { w as admin } from "../admin/words";
import { now } from "../api/clock";
import { request } from "../api/http";
import type { Secret } from "../api/types";
import { t } from "../i18n";
import { loadOwnTokens } from "../state/tokens";
import { isolated } from "../team/names";
import { SetUp } from "./SetUp";
import { w } from "./words";

const DAY_MS = 86_400_000;
const LIFETIMES: [string, string][] = [
  ...[7, 30, 90].map((days): [string, string] => [String(days), w.days(days)]),
  ["365", w.year],
];

/** Makes a token, then shows its secret with the set-up for a host. */
export function Make({ onClose }: { onClose(): void }) {
  const [name, setName] = useState("");
  const [days, setDays] = useState("90");
  const [made, setMade] = useState<Secret | null>(null);

  async function make(): Promise<void> {
    const expiresAt = new Date(now.peek() + Number(days) * DAY_MS).toISOString();
    try {
      setMade(await request<Secret>("POST", "tokens", { name, expiresAt }));
    } finally {
      loadOwnTokens().catch(() => {});
    }
  }

  if (made) {
    return (
      <SecretOnce title={admin.secretOf(isolated(made.name))} secret={made.token} onClose={onClose}>
        <SetUp secret={made.token} />
      </SecretOnce>
    );
  }
  return (
    <Sheet title={t.makeToken} submit={t.makeToken} onSubmit={make} onClose={onClose}>
      <NameField value={name} onText={setName} />
      <Select label={w.lasts} options={LIFETIMES} value={days} onChange={setDays} />
    </Sheet>
  );
}
