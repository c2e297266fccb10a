import { effect, signal, untracked } from "@preact/signals";
import type { Answer } from "../api/types";
import { draftOf, typedText } from "./drafts";
import { agentFilter, agents, pendingCount, queue } from "./inbox";
import { send } from "./outbox";
import { findQuestion } from "./questions";
import { route, show } from "./route";
import { syncCount } from "./sync";
import { toast } from "./toast";

/** Matches the breakpoint in styles/shell.css. */
const wideQuery = matchMedia("(min-width: 56rem)");
const wide = signal(wideQuery.matches);

function openFirst(): void {
  const first = queue.value[0];
  if (first) show("inbox", first.id);
}

/** Whether the card may be replaced without taking the person's own words off the screen. */
function isSpent(id: string): boolean {
  return findQuestion(id)?.status !== "pending" && !typedText(draftOf(id));
}

/** Opens a question for the person, but never in place of one that they could be working on. */
export function startFlow(): () => void {
  wideQuery.onchange = () => {
    wide.value = wideQuery.matches;
  };
  let before: number | undefined;

  return effect(() => {
    if (syncCount.value === 0) return;
    const count = pendingCount.value;
    const { section, id } = route.value;
    const arrived = before === 0 && count > 0;
    const onlyOne = before === undefined && count === 1;
    before = count;
    if (!agents.value.has(agentFilter.peek())) agentFilter.value = "";
    if (section !== "inbox") return;
    const roomForBoth = wide.value;
    untracked(() => {
      if (id ? arrived && isSpent(id) : arrived || onlyOne || roomForBoth) openFirst();
    });
  });
}

/** Sends a reply and, once the server has it, moves on to the next question if there is one. */
export async function settle(id: string, answer?: Answer): Promise<void> {
  const place = queue.value.findIndex((question) => question.id === id);
  if (!(await send(id, answer)) || route.value.id !== id) return;
  const next = queue.value[place] ?? queue.value[0];
  if (!next) return;
  toast.value = { settledId: id };
  show("inbox", next.id);
}
