// Many replies go into the outbox as any reply does. Only their first try is made together, so
// waiting for the network, taking back and what became of each need no rules of their own.

import { batch } from "@preact/signals";
import { newAnswerId } from "../api/answerId";
import { request } from "../api/http";
import type { BulkResult, BulkResults, Decision, Question } from "../api/types";
import { fates } from "../state/fates";
import { outgoingTo, type Post, postAlone, send } from "../state/outbox";
import { findQuestion, loadPending } from "../state/questions";

/** The most that the server takes in one request. */
const PART_SIZE = 200;

const WENT_THROUGH: BulkResult["outcome"][] = ["allowed", "counted", "denied", "declined"];

type Action = Decision["behavior"] | "decline";

/** Returns the function with which the outbox posts each reply of one part. */
function postTogether(action: Action, answerId: string, note?: string): Post {
  const ids: string[] = [];
  const together = new AbortController();

  async function postAll(): Promise<Set<string>> {
    const body = { ids, action, note, answerId };
    const { results } = await request<BulkResults>("POST", "questions/bulk", body, together.signal);
    const done = results.filter(({ outcome }) => WENT_THROUGH.includes(outcome));
    // Their events may come later, and until then they would be offered again.
    if (done.some(({ id }) => findQuestion(id)?.status === "pending")) await loadPending();
    return new Set(done.map(({ id }) => id));
  }

  let posted: Promise<Set<string>> | undefined;
  return async (id, reply, until) => {
    ids.push(id);
    // One that is taken back stops the request, and the outbox then sends the others alone.
    until.addEventListener("abort", () => together.abort());
    // This waits for the rest of the part, which the outbox hands over in the same turn.
    posted ??= Promise.resolve().then(postAll);
    // The question's own route says why not, and how the question ended.
    if (!(await posted).has(id)) await postAlone(id, reply, until);
  };
}

/** Returns those that it took on. Another tab may have only just answered some. */
function sendAll(questions: Question[], action: Action, note?: string): Question[] {
  const answer = action === "decline" ? undefined : { behavior: action };
  const taken: Question[] = [];
  for (let start = 0; start < questions.length; start += PART_SIZE) {
    const answerId = newAnswerId();
    const post = postTogether(action, answerId, note);
    for (const question of questions.slice(start, start + PART_SIZE)) {
      void send(question, answer, { answerId, note, post });
      const reply = outgoingTo(question.id) ?? fates.get(question.id)?.reply;
      if (reply?.answerId === answerId) taken.push(question);
    }
  }
  return taken;
}

export const allowAll = (questions: Question[]) => batch(() => sendAll(questions, "allow"));

/** Denies the approvals among these, and declines the rest. */
export function refuseAll(questions: Question[], note?: string): Question[] {
  const approvals = questions.filter(({ permission }) => permission);
  const others = questions.filter(({ permission }) => !permission);
  return batch(() => [...sendAll(approvals, "deny", note), ...sendAll(others, "decline", note)]);
}
