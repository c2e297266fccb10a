import { computed, signal } from "@preact/signals";
import { now } from "../api/clock";
import type { Question } from "../api/types";
import { allQuestions } from "./questions";
import { isSample } from "./sample";

const IDLE_AFTER_MS = 60_000;

export function isIdle(question: Question, at: number): boolean {
  if (question.status !== "pending") return false;
  if (question.waiting || !question.idleSince || isSample(question)) return false;
  return at - Date.parse(question.idleSince) > IDLE_AFTER_MS;
}

/** Oldest first, so that an arrival goes to the end and moves nothing above it. */
export const pending = computed(() =>
  allQuestions()
    .filter((question) => question.status === "pending")
    .map((question) => ({ question, at: Date.parse(question.createdAt) }))
    .sort((a, b) => a.at - b.at)
    .map(({ question }) => question),
);

export const pendingCount = computed(() => pending.value.length);

/** Each agent's name, with the number of its pending questions. */
export const agents = computed(() => {
  const counts = new Map<string, number>();
  for (const { agent } of pending.value) counts.set(agent.name, (counts.get(agent.name) ?? 0) + 1);
  return counts;
});

export const agentFilter = signal("");

const idleCount = computed(() => pending.value.filter((each) => isIdle(each, now.value)).length);

/** The inbox as shown: filtered, with the questions that no agent waits on last. */
export const queue = computed(() => {
  // Reading the count, not the clock, orders the list again only when a question turns idle.
  idleCount.value;
  const at = now.peek();
  const name = agents.value.has(agentFilter.value) ? agentFilter.value : "";
  const shown = pending.value.filter((each) => !name || each.agent.name === name);
  return [
    ...shown.filter((each) => !isIdle(each, at)),
    ...shown.filter((each) => isIdle(each, at)),
  ];
});
