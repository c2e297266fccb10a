import { computed, signal } from "@preact/signals";
import { now } from "../api/clock";
import { getQuestion, listQuestions, type Page } from "../api/endpoints";
import { Refusal, ServerError, session } from "../api/http";
import type { Presence, Question } from "../api/types";
import { isCutOff, syncCount } from "./connection";

const PAGE_SIZE = 200;

const byId = new Map<string, Question>();

/** Rises with each change to `byId`, which is too large to copy for every event. */
const revision = signal(0);

// Presence and removal carry no version. So each event takes a turn from this counter, and a reply
// that was requested before that turn cannot undo the event.
let turn = 0;
const presences = new Map<string, { presence: Presence; turn: number }>();
const removals = new Map<string, number>();

/**
 * The latest deadline that has passed with no server there to say so. It is not simply the time, so
 * that the lists are drawn again when a question expires, and not every second.
 */
const lapsedUntil = computed(() => {
  if (syncCount.value > 0 && !isCutOff()) return "";
  revision.value;
  // The server's times are all in UTC and of one length, so they sort as text.
  const time = new Date(now.value).toISOString();
  const deadlines = [...byId.values()].map(({ expiresAt }) => expiresAt);
  return deadlines.reduce((last, each) => (each <= time && each > last ? each : last), "");
});

function asOfNow(question: Question): Question {
  if (question.status !== "pending" || question.expiresAt > lapsedUntil.value) return question;
  return { ...question, status: "expired", settledAt: question.expiresAt, presumed: true };
}

export function findQuestion(id: string): Question | undefined {
  revision.value;
  const question = byId.get(id);
  return question && asOfNow(question);
}

export function allQuestions(): Question[] {
  revision.value;
  return [...byId.values()].map(asOfNow);
}

function withPresence(question: Question, presence: Presence): Question {
  return {
    ...question,
    waiting: presence.waiting,
    idleSince: presence.idleSince,
    collectedAt: presence.collectedAt ?? question.collectedAt,
  };
}

function merge(incoming: Question, requestedAt: number): void {
  if ((removals.get(incoming.id) ?? 0) > requestedAt) return;
  const held = byId.get(incoming.id) ?? incoming;
  const [newer, older] = incoming.version >= held.version ? [incoming, held] : [held, incoming];
  let merged = { ...newer, collectedAt: newer.collectedAt ?? older.collectedAt };
  if (newer.unavailable) {
    // Its texts may be cut, and those that are held may not be.
    if (older.version === newer.version && !older.unavailable) {
      merged = withPresence(older, merged);
      if (older.truncated) merged.unavailable = newer.unavailable;
    }
  } else if (newer.truncated && !older.truncated) {
    const { context, permission, options, questions, sessionRules } = older;
    merged = { ...merged, context, permission, options, questions, sessionRules, truncated: false };
    // A list has only the opening of an archived question's fields.
    if (older.fields) merged.fields = older.fields;
  }
  // Only lists and events have the digest, and the inbox groups approvals by it.
  const digest = newer.permission?.digest ?? older.permission?.digest;
  if (digest && merged.permission) merged.permission = { ...merged.permission, digest };
  const heard = presences.get(incoming.id);
  if (heard && heard.turn > requestedAt) merged = withPresence(merged, heard.presence);
  byId.set(incoming.id, merged);
}

export function receiveQuestion(question: Question): void {
  removals.delete(question.id);
  // If news of the agent's presence arrived before the question did, that news is the more recent.
  merge(question, byId.has(question.id) ? turn : 0);
  revision.value++;
}

/** The server has said that this question has ended. */
export function hasEnded(question?: Question): question is Question & { settledAt: string } {
  return !!question?.settledAt && !question.presumed;
}

/** Ends a question that is held as pending, taking only the ending from its `outline`. */
export function receiveEnding(outline: Question): void {
  const { id, status, version, settledAt, answer, note, answeredBy, reason } = outline;
  const held = byId.get(id);
  if (!held || held.version >= version) return;
  receiveQuestion({ ...held, status, version, settledAt, answer, note, answeredBy, reason });
}

export function receivePresence(presence: Presence): void {
  presences.set(presence.id, { presence, turn: ++turn });
  const held = byId.get(presence.id);
  if (!held) return;
  byId.set(held.id, withPresence(held, presence));
  revision.value++;
}

export function removeQuestion({ id }: { id: string }): void {
  removals.set(id, ++turn);
  byId.delete(id);
  revision.value++;
}

/** Makes a request that replies with one question, and merges the reply. */
export async function fetchAndMerge(request: () => Promise<Question>): Promise<void> {
  const requestedAt = turn;
  try {
    merge(await request(), requestedAt);
  } catch (error) {
    // The server sends what it has of a question that it cannot read whole, with the reason.
    if (error instanceof ServerError && error.question?.unavailable)
      merge(error.question, requestedAt);
    throw error;
  } finally {
    revision.value++;
  }
}

/** An admin can read anyone's question, and only the list says which of them are theirs. */
async function getOwnQuestion(id: string): Promise<Question> {
  const question = await getQuestion(id);
  const readsAll = session.value?.team && session.value.person.admin;
  if (!readsAll || question.status !== "pending" || byId.has(id)) return question;
  await loadPending();
  if (!byId.has(id)) throw new Refusal("not_found", { cause: "unknown_question" });
  return question;
}

export const loadQuestion = (id: string) => fetchAndMerge(() => getOwnQuestion(id));

export async function loadSettled(
  limit: number,
  cursor: string | null,
  words?: string,
): Promise<Page<Question>> {
  const requestedAt = turn;
  const page = await listQuestions("settled", limit, cursor, words);
  for (const question of page.items) merge(question, requestedAt);
  revision.value++;
  return page;
}

/** Loads every pending question, and drops those that ended while no event could say so. */
export async function loadPending(): Promise<void> {
  const requestedAt = turn;
  const unlisted = new Map(byId);
  const listed: Question[] = [];
  let cursor: string | null = null;
  do {
    const page: Page<Question> = await listQuestions("pending", PAGE_SIZE, cursor);
    listed.push(...page.items);
    cursor = page.next;
  } while (cursor);

  for (const question of listed) {
    // A version lower than one from before this request means that the store has been restored.
    if (question.version < (unlisted.get(question.id)?.version ?? 0)) byId.delete(question.id);
    merge(question, requestedAt);
    unlisted.delete(question.id);
  }
  for (const id of unlisted.keys()) {
    if (byId.get(id)?.status === "pending") byId.delete(id);
  }
  revision.value++;
}
