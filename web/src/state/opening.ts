import { batch, effect, signal, untracked } from "@preact/signals";
import type { Answer, Question } from "../api/types";
import { writingTo } from "../messages/state";
import { draftOf, holdsWork } from "./drafts";
import { fates, needsSeeing } from "./fates";
import {
  EVERYTHING,
  hasMyYes,
  isNarrowed,
  type Narrowing,
  narrowing,
  pendingCount,
  queue,
} from "./inbox";
import { outgoingTo, send } from "./outbox";
import { findQuestion } from "./questions";
import { route, show } from "./route";
import { hasList } from "./snapshot";
import { toast } from "./toast";

/** Matches the breakpoint in styles/shell.css. */
const wideQuery = matchMedia("(min-width: 56rem)");
const wide = signal(wideQuery.matches);

/** Long enough for a phone that has just woken to load its list. */
const HOLD_TAPPED_MS = 10_000;

let tapped: { hash: string; at: number } | undefined;

/** Opens the part of the app that a tapped notification links to. */
export function openAt(hash: string): void {
  tapped = { hash, at: Date.now() };
  location.hash = hash;
}

function openFirst(): void {
  const first = queue.value[0];
  if (first) show("inbox", first.id);
}

/** Whether the card may be replaced without taking the person's own words off the screen. */
function mayBeReplaced(id: string): boolean {
  // Someone who tapped an old notification should get to see how its question ended.
  if (tapped?.hash === location.hash && Date.now() - tapped.at < HOLD_TAPPED_MS) return false;
  if (writingTo.value || outgoingTo(id) || needsSeeing(fates.get(id))) return false;
  return findQuestion(id)?.status !== "pending" && !holdsWork(draftOf(id));
}

/** The question can be answered, but the list as it is narrowed does not show it. */
const isLeftOut = (id: string) =>
  findQuestion(id)?.status === "pending" && !queue.value.some((each) => each.id === id);

/** Changes the search or the filter, and closes a card that the list then no longer shows. */
export function narrow(change: Partial<Narrowing>): void {
  batch(() => {
    narrowing.value = { ...narrowing.value, ...change };
    const { id } = route.value;
    if (id && isNarrowed.value && !queue.value.some((each) => each.id === id)) show("inbox");
  });
}

/** Opens a question for the person, but never in place of one that they could be working on. */
export function startOpeningCards(): () => void {
  wideQuery.onchange = () => {
    wide.value = wideQuery.matches;
  };
  let before: number | undefined;

  return effect(() => {
    if (!hasList.value) return;
    const count = pendingCount.value;
    const { section, id } = route.value;
    const arrived = before === 0 && count > 0;
    const onlyOne = before === undefined && count === 1;
    before = count;
    if (section !== "inbox") return;
    // A link or a notification leads to its card, whatever the list was narrowed to.
    if (id && isNarrowed.value && isLeftOut(id)) narrowing.value = EVERYTHING;
    const roomForBoth = wide.value;
    // A narrowed list may get its first row while the inbox as a whole was never empty.
    queue.value.length;
    untracked(() => {
      if (id ? arrived && mayBeReplaced(id) : arrived || onlyOne || roomForBoth) openFirst();
    });
  });
}

/** Sends a reply and, once the server has it, moves on to the next question if there is one. */
export async function settle(question: Question, answer?: Answer): Promise<void> {
  const { id } = question;
  tapped = undefined;
  const place = queue.value.findIndex((each) => each.id === id);
  if (!(await send(question, answer)) || route.value.id !== id) return;
  const next = [queue.value[place], queue.value[0]].find((each) => each && !hasMyYes(each));
  if (!next) return;
  toast.value = { settledId: id };
  show("inbox", next.id);
}
