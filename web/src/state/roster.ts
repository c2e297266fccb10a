import { computed, signal } from "@preact/signals";
import { listAgents } from "../api/endpoints";
import type { SeenAgent } from "../api/types";
import { pending } from "./inbox";
import { isSample } from "./sample";

export interface RosterEntry extends SeenAgent {
  /** False for one that is known only by the questions that it left. */
  connected: boolean;
  waiting: boolean;
  questions: number;
}

const seen = signal<SeenAgent[] | undefined>(undefined);

export async function loadAgents(): Promise<void> {
  seen.value = await listAgents();
}

/** Every agent that is connected or has a question pending, those that wait first. */
export const roster = computed(() => {
  if (!seen.value) return undefined;
  const idle = { waiting: false, questions: 0 };
  const entries: RosterEntry[] = seen.value.map((each) => ({ ...each, ...idle, connected: true }));
  for (const question of pending.value) {
    if (isSample(question)) continue;
    const { agent, agentTag: tag, createdAt: seenAt } = question;
    const namesakes = entries.filter(({ name }) => name === agent.name);
    let entry = namesakes.find((each) => each.tag === tag) ?? namesakes.find((each) => !each.tag);
    if (!entry) {
      entry = { ...agent, ...idle, tag, seenAt, connected: false };
      entries.push(entry);
    }
    entry.questions++;
    entry.waiting ||= question.waiting;
  }
  return entries.sort((a, b) => Number(b.waiting) - Number(a.waiting));
});
