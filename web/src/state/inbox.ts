import { computed, signal } from "@preact/signals";
import { now } from "../api/clock";
import { session } from "../api/http";
import type { Question } from "../api/types";
import { hasWords, wordsOf } from "./matching";
import { allQuestions } from "./questions";
import { isSample } from "./sample";

const IDLE_AFTER_MS = 60_000;

export function isIdle(question: Question, at: number): boolean {
  if (question.status !== "pending") return false;
  if (question.waiting || !question.idleSince || isSample(question)) return false;
  return at - Date.parse(question.idleSince) > IDLE_AFTER_MS;
}

/**
 * Whether an answer is kept for an agent that is not waiting. It is not for a host's prompt, which
 * only the call that asked can collect. Such a prompt is also the only question with a fixed
 * deadline.
 */
export function keepsAnswer(question: Question): boolean {
  return question.extendable !== false;
}

/** The question needs several people, and waits only for others. */
export const hasMyYes = ({ approvals }: Question) =>
  !!approvals?.some(({ person }) => person === session.value?.person.name);

/** Oldest first, so that an arrival goes to the end and moves nothing above it. */
export const pending = computed(() =>
  allQuestions()
    .filter((question) => question.status === "pending")
    .map((question) => ({ question, at: Date.parse(question.createdAt) }))
    .sort((a, b) => a.at - b.at)
    .map(({ question }) => question),
);

export const pendingCount = computed(() => pending.value.length);

/** An agent by its name, or with `tag` one of the sessions that have that name. */
export interface Asker {
  name: string;
  tag?: string;
}

/** An agent with no session has no tag of its own, and gets the start of each question's id. */
const sessionTagOf = ({ id, agentTag }: Question) =>
  id.startsWith(agentTag) ? undefined : agentTag;

/** For each agent's name, the session of each of its pending questions. */
export const sessionsByAgent = computed(() => {
  const found = new Map<string, (string | undefined)[]>();
  for (const question of pending.value) {
    const tags = found.get(question.agent.name) ?? [];
    tags.push(sessionTagOf(question));
    found.set(question.agent.name, tags);
  }
  return found;
});

/** What the inbox is narrowed to. It stays until the person changes it or opens another's card. */
export interface Narrowing {
  asker?: Asker;
  text: string;
}

export const EVERYTHING: Narrowing = { asker: undefined, text: "" };

export const narrowing = signal(EVERYTHING);

export const isNarrowed = computed(() => !!(narrowing.value.asker || narrowing.value.text.trim()));

const isFrom = ({ name, tag }: Asker, question: Question) =>
  question.agent.name === name && (!tag || question.agentTag === tag);

const idleCount = computed(() => pending.value.filter((each) => isIdle(each, now.value)).length);

/**
 * The inbox as shown, and narrowed. The questions that no agent waits on come after the others, and
 * those that wait only for other people last.
 */
export const queue = computed(() => {
  // Reading the count, not the clock, orders the list again only when a question turns idle.
  idleCount.value;
  const at = now.peek();
  const { asker, text } = narrowing.value;
  const words = wordsOf(text);
  const shown = pending.value.filter(
    (each) => (!asker || isFrom(asker, each)) && hasWords(each, words),
  );
  const rank = (each: Question) => (hasMyYes(each) ? 2 : Number(isIdle(each, at)));
  return shown.sort((a, b) => rank(a) - rank(b));
});
