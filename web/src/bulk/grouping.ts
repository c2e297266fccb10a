// Which approvals are identical, and so share a row of the inbox.

import { computed } from "@preact/signals";
import { holdsRounded, isContainer } from "../api/json";
import type { Question } from "../api/types";
import { draftOf, holdsWork } from "../state/drafts";
import { fates, needsSeeing } from "../state/fates";
import { queue } from "../state/inbox";
import { isDelayed, outgoingTo } from "../state/outbox";

/** A replacer that writes an object's keys in one order, whichever order they came in. */
const sortKeys = (_key: string, value: unknown) =>
  isContainer(value) && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

/** What people have written on a card. A decision on it must not be taken without seeing that. */
export const remarksOf = ({ id, route = [], threadVersion }: Question) =>
  JSON.stringify([
    route.filter(({ note }) => note).map(({ by, note }) => [by, note]),
    threadVersion && [id, threadVersion],
  ]);

/** Returns all that a card shows of its request, or "" if it was edited or is not known whole. */
function describe(question: Question): string {
  const { permission, context, attachments, truncated, outline, edit } = question;
  if (!permission || outline || edit) return "";
  const { toolName, input, digest } = permission;
  if (!digest && (truncated || holdsRounded(input))) return "";
  const request = digest ?? [toolName, input, context];
  const yeses = [question.approvers, question.approvals?.map(({ person, note }) => [person, note])];
  const shown = [question.question, request, attachments, remarksOf(question), yeses];
  return JSON.stringify(shown, sortKeys);
}

const descriptions = new WeakMap<Question, string>();

/** The person has begun to answer this one by itself. An edit may have emptied its field. */
export function isBegun({ id }: Question): boolean {
  const draft = draftOf(id);
  return holdsWork(draft) || Object.keys(draft.edits ?? {}).length > 0;
}

/** Equal for two approvals that are identical, and on which this person's reply stands the same. */
function keyOf(question: Question): string {
  const { id } = question;
  const description = descriptions.get(question) ?? describe(question);
  descriptions.set(question, description);
  if (!description || isBegun(question)) return id;
  const fate = fates.get(id);
  const reply = isDelayed(id) ? outgoingTo(id) : needsSeeing(fate) && fate?.reply;
  return description + (reply ? reply.answerId : "");
}

/** Questions that are shown as one. Most have a single member. */
export type Group = [Question, ...Question[]];

/** Each group stands where its first member did, so one that joins it moves nothing. */
export function groupsOf(questions: Question[]): Group[] {
  const byKey = new Map<string, Group>();
  for (const question of questions) {
    const key = keyOf(question);
    if (!byKey.get(key)?.push(question)) byKey.set(key, [question]);
  }
  return [...byKey.values()];
}

const groups = computed(() => groupsOf(queue.value));

const groupById = computed(
  () => new Map(groups.value.flatMap((group) => group.map(({ id }) => [id, group]))),
);

/** The first question of each row of the inbox. */
export const leaders = computed(() => groups.value.map(([first]) => first));

/** The questions in the row that has this one, if the inbox shows it. */
export const groupOf = (id: string | null) => (id ? groupById.value.get(id) : undefined);

/** The id of the question that stands for this one in the inbox's list. */
export const leaderOf = (id: string | null) => groupOf(id)?.[0].id ?? id;
