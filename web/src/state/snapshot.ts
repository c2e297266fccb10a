import { batch, computed, effect, signal } from "@preact/signals";
import { now } from "../api/clock";
import { session } from "../api/http";
import type { Question, Session } from "../api/types";
import { pending } from "./inbox";
import { receiveQuestion } from "./questions";
import { soon } from "./soon";
import { forget, recall, remember } from "./storage";
import { connection, syncCount } from "./sync";

/** Storage is small, and drafts and unsent answers have the first claim on it. */
const MOST_QUESTIONS = 50;
const MOST_CHARACTERS = 20_000;

interface Snapshot {
  session: Session;
  at: string;
  questions: Question[];
}

const restoredAt = signal<string | null>(null);

/** When the list on show was true, while it is a saved one and not the server's. */
export const savedAt = computed(() => (syncCount.value === 0 ? restoredAt.value : null));

export const hasList = computed(() => syncCount.value > 0 || savedAt.value !== null);

function save(): void {
  if (!session.value || connection.value !== "live") return;
  const questions = pending.value
    .slice(-MOST_QUESTIONS)
    .filter((question) => JSON.stringify(question).length <= MOST_CHARACTERS);
  const at = new Date(now.value).toISOString();
  remember("snapshot", { session: session.value, at, questions } satisfies Snapshot);
}

/** Fills the inbox with what it last held, and returns whose that was. */
export function restoreSnapshot(): Session | undefined {
  const snapshot = recall<Snapshot>("snapshot");
  if (!snapshot) return;
  batch(() => {
    for (const question of snapshot.questions) {
      if (Date.parse(question.expiresAt) < now.value) continue;
      // Whether its agent still waits cannot be known.
      receiveQuestion({ ...question, waiting: false, idleSince: null });
    }
    restoredAt.value = snapshot.at;
  });
  return snapshot.session;
}

/** Keeps a copy of the inbox on the device for as long as it is signed in. */
export function startSnapshots(): void {
  const saveSoon = soon(save, 500);
  effect(() => {
    if (session.value === null) forget("snapshot");
    pending.value;
    syncCount.value;
    saveSoon();
  });
  // A phone may end a hidden page without another word.
  document.addEventListener("visibilitychange", save);
}
