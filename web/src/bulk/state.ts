import { signal } from "@preact/signals";
import type { Question } from "../api/types";
import { pending } from "../state/inbox";

/** The ids that are ticked, or null while the inbox's rows open their cards as usual. */
export const selected = signal<ReadonlySet<string> | null>(null);

export interface Reviewed {
  /** The questions as they were when the person asked for the view. No other is ever added. */
  questions: Question[];
  /** All that were pending then. Any other is a newcomer. */
  known: Set<string>;
  /** The view opens at the step that confirms a deny or a decline. */
  refusing: boolean;
}

export const reviewed = signal<Reviewed | null>(null);

export const freeze = (questions: Question[], refusing = false): Reviewed => ({
  questions,
  known: new Set(pending.value.map(({ id }) => id)),
  refusing,
});
