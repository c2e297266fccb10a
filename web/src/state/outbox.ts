// Replies that the server has not confirmed. All tabs share them and any tab may send one: every try
// has the same `answerId`, so only one counts.

import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { newAnswerId } from "../api/answerId";
import { postReply, type SentReply } from "../api/endpoints";
import { Refusal, session, TIMEOUT_MS } from "../api/http";
import { explain, Mistake } from "../api/refusals";
import { backoff } from "../api/retry";
import type { Answer, Question, Reply, Session } from "../api/types";
import { type Draft, discardDraft, draftOf } from "./drafts";
import { closeFate, type FateKind, fates, recordFate } from "./fates";
import { isStillSignedIn } from "./lastPerson";
import { outlineOf } from "./outline";
import {
  fetchAndMerge,
  findQuestion,
  hasEnded,
  loadPending,
  receiveEnding,
  receiveQuestion,
  removeQuestion,
} from "./questions";
import { route } from "./route";
import { sharedRecords } from "./shared";
import { recall } from "./storage";
import { toast } from "./toast";

/** The tab in which a reply was given has this long to send it before another tab tries. */
const HEAD_START_MS = 1000;

/** More replies than this are each tried less often. A reconnect still sends them all at once. */
const MOST_AT_FULL_PACE = 20;

/** It is written once and never changed, so no tab can bring back one that another has removed. */
export interface Outgoing extends Reply {
  /** The sign-in under which it was given. An earlier version of the app stored neither of these. */
  deviceId?: string;
  question?: Question;
}

const plain = sharedRecords<Outgoing>("outbox");
/** These are kept apart, since a tab with an earlier version would send one without its files. */
const withFiles = sharedRecords<Outgoing>("outbox-files");

const outbox = {
  ids: computed(() => [...plain.ids.value, ...withFiles.ids.value]),
  get: (id: string) => plain.get(id) ?? withFiles.get(id),
  latest: (id: string) => plain.latest(id) ?? withFiles.latest(id),
  set: (id: string, outgoing: Outgoing) => (outgoing.files ? withFiles : plain).set(id, outgoing),
  delete(id: string): void {
    plain.delete(id);
    withFiles.delete(id);
  },
};

/** A reply that an earlier version stored names no sign-in, but the inbox that it saved does. */
const deviceOfSavedInbox = recall<{ session: Session }>("snapshot")?.session.device.id;

/** The `answerId` of each reply that this tab has failed to send at least once. */
const delayed = signal(new Set<string>());
/** How many tries have failed. It is no signal, so a further failure draws nothing again. */
const failures = new Map<string, number>();
const inFlight = new Set<string>();
/** Replies that were given together have one `answerId`. */
const flightOf = (id: string, { answerId }: Reply) => `${id} ${answerId}`;
const timers = new Map<string, number>();

/** The ids of the questions that have a reply in the outbox. */
export const outgoingIds = outbox.ids;
export const outgoingTo = outbox.get;
export const outlastsPage = (id: string) =>
  plain.isSaved(id) && withFiles.isSaved(id) && !draftOf(id).files?.some((file) => file.unsaved);

/** The reply to this question did not go through at once. */
export const isDelayed = (id: string) => delayed.value.has(outgoingTo(id)?.answerId ?? "");

/** Returns the pause before the reply's next try. */
function countFailure(id: string, reply: Reply): number {
  const { answerId } = reply;
  if (!delayed.peek().has(answerId)) delayed.value = new Set(delayed.peek()).add(answerId);
  const before = failures.get(flightOf(id, reply)) ?? 0;
  failures.set(flightOf(id, reply), before + 1);
  return backoff(before) * Math.max(1, outbox.ids.peek().length / MOST_AT_FULL_PACE);
}

function tryAfter(id: string, ms: number): void {
  clearTimeout(timers.get(id));
  timers.set(
    id,
    window.setTimeout(() => deliver(id), ms),
  );
}

/** Takes a reply out of the outbox, and records why. */
function retire(id: string, outgoing: Outgoing, kind: FateKind, why?: string): void {
  const { deviceId: _deviceId, question: asAnswered, ...reply } = outgoing;
  const latest = findQuestion(id);
  const question = hasEnded(latest) ? outlineOf(latest) : asAnswered;
  batch(() => {
    recordFate(id, { kind, reply, question, why });
    outbox.delete(id);
  });
}

/** Stops every tab from sending the reply. The draft stays. */
export function takeBack(id: string): void {
  const outgoing = outbox.latest(id);
  if (outgoing) retire(id, outgoing, "takenBack");
}

function onSent(id: string, outgoing: Outgoing): void {
  const isWatched = !isDelayed(id) || (route.peek().id === id && !document.hidden);
  if (isWatched) outbox.delete(id);
  else retire(id, outgoing, "sent");
  discardDraft(id);
}

function onRefusal(id: string, outgoing: Outgoing, refusal: Refusal | Mistake): void {
  if (refusal instanceof Mistake) {
    retire(id, outgoing, "refused", explain(refusal));
  } else if (refusal.question) {
    receiveQuestion(refusal.question);
    // It is still pending if another approver has edited it.
    if (hasEnded(refusal.question)) retire(id, outgoing, "late");
    else retire(id, outgoing, "refused", explain(refusal));
    // A restore may have undone what is held, and only the list can say so.
    const held = findQuestion(id);
    if (held && held.version > refusal.question.version) loadPending().catch(() => {});
  } else if (refusal.code === "not_found") {
    retire(id, outgoing, "gone");
    removeQuestion({ id });
  } else if (refusal.code === "signed_out") {
    retire(id, outgoing, "unconfirmed");
  } else {
    retire(id, outgoing, "refused", explain(refusal));
  }
  if (route.peek().id !== id) toast.value = { unusedId: id };
}

/** Takes a reply to the server, and brings its question up to date. */
export type Post = (id: string, reply: SentReply, until: AbortSignal) => Promise<void>;

export const postAlone: Post = (id, reply, until) =>
  fetchAndMerge(() => postReply(id, reply, until));

/** Tries once, and arranges the next try. True if the reply went through. */
async function deliver(id: string, postTo = postAlone): Promise<boolean> {
  const outgoing = outbox.latest(id);
  if (!outgoing || inFlight.has(flightOf(id, outgoing)) || !isStillSignedIn()) return false;
  // Signing a device out may have been the person's way to stop what it still held.
  if ((outgoing.deviceId ?? deviceOfSavedInbox) !== session.peek()?.device.id) {
    retire(id, outgoing, "unconfirmed");
    return false;
  }
  const { answerId, answer, note, files, version, editAt } = outgoing;
  // Meanwhile it may be taken back, or sent by another tab.
  const isStillHeld = () => outbox.latest(id)?.answerId === answerId;
  inFlight.add(flightOf(id, outgoing));
  // A request that hangs on a poor network would otherwise go out after it was taken back.
  const request = new AbortController();
  const stopWatching = effect(() => {
    if (fates.get(id)?.reply.answerId === answerId) request.abort();
  });
  async function post(attachments?: string[]): Promise<void> {
    // Its uploads may have taken minutes.
    if (!isStillHeld() || !isStillSignedIn()) throw new Error("No longer to be sent");
    const timer = setTimeout(() => request.abort(), TIMEOUT_MS);
    const reply = { answerId, answer, note, attachments, version, editAt };
    await postTo(id, reply, request.signal).finally(() => clearTimeout(timer));
  }
  try {
    await (files ? (await import("../files/uploads")).sendWithFiles(files, post) : post());
    if (isStillHeld()) batch(() => onSent(id, outgoing));
    return true;
  } catch (error) {
    if (!isStillHeld()) return false;
    if (error instanceof Refusal || error instanceof Mistake)
      batch(() => onRefusal(id, outgoing, error));
    else tryAfter(id, countFailure(id, outgoing));
    return false;
  } finally {
    inFlight.delete(flightOf(id, outgoing));
    stopWatching();
  }
}

/** What replies that are given together share. Nothing of a question's own draft goes with one. */
interface Together {
  answerId: string;
  note?: string;
  /** Makes the first try. */
  post: Post;
}

/** Answers, or with no answer declines. True if the server took it at the first try. */
export async function send(
  question: Question,
  answer?: Answer,
  together?: Together,
): Promise<boolean> {
  const { id } = question;
  if (outbox.latest(id)) return false;
  const { note, files }: Draft = together ?? draftOf(id);
  batch(() => {
    fates.delete(id);
    outbox.set(id, {
      answerId: together?.answerId ?? newAnswerId(),
      answer,
      note: note?.trim() ? note : undefined,
      files,
      // Only its own card is sure to have shown an edit.
      version: together ? undefined : question.edit?.version,
      editAt: together ? undefined : question.edit?.at,
      deviceId: session.peek()?.device.id,
      question: outlineOf(question),
    });
  });
  return deliver(id, together?.post);
}

/** Tries all that is unsent now, including what an earlier page left behind. */
export function flushOutbox(): void {
  for (const id of outbox.ids.peek()) {
    const outgoing = outbox.latest(id);
    if (outgoing && !inFlight.has(flightOf(id, outgoing)) && !isDelayed(id))
      countFailure(id, outgoing);
    void deliver(id);
  }
}

/** Takes on other tabs' replies, and follows open fates to their end, until it is stopped. */
export function startOutbox(): () => void {
  flushOutbox();
  const stops = [
    // The tab that gave a reply may be closed before it has sent it.
    effect(() => {
      for (const id of outbox.ids.value) if (outgoingTo(id)) tryAfter(id, HEAD_START_MS);
    }),
    effect(() => {
      for (const id of fates.ids.value) {
        const [recorded, question] = [fates.get(id)?.question, findQuestion(id)];
        if (hasEnded(question)) untracked(() => closeFate(id, question));
        // Another tab has learnt how the question ended, which this one may not have.
        else if (question && hasEnded(recorded)) untracked(() => receiveEnding(recorded));
      }
    }),
  ];
  return () => {
    for (const stop of stops) stop();
  };
}
