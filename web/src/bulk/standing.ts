// Where each question of an open view stands now. The view's own copies are as they were at first.

import type { Question } from "../api/types";
import { hasMyYes } from "../state/inbox";
import { outgoingTo } from "../state/outbox";
import { findQuestion } from "../state/questions";
import { isBegun, remarksOf } from "./grouping";

/** Why a question that can be denied or declined with the others cannot be allowed with them. */
export type Obstacle = "notApproval" | "saidYes" | "edited" | "begun" | "changed";

/** Returns the question as it is now, if it still waits for this person's reply. */
export function stillOpen({ id }: Question): Question | undefined {
  const question = findQuestion(id);
  return question?.status === "pending" && !outgoingTo(id) ? question : undefined;
}

export function obstacleTo(frozen: Question): Obstacle | undefined {
  const question = findQuestion(frozen.id) ?? frozen;
  if (!question.permission) return "notApproval";
  if (hasMyYes(question)) return "saidYes";
  if (question.edit) return "edited";
  if (isBegun(question)) return "begun";
  // An outline has no notes to compare, and its section shows those of the whole question.
  if (!frozen.outline && remarksOf(question) !== remarksOf(frozen)) return "changed";
}

export const mayBeAllowed = (frozen: Question) => !!stillOpen(frozen) && !obstacleTo(frozen);

/** How many of these are approvals, and how many are not. */
export function countKinds(questions: Question[]): [approvals: number, others: number] {
  const approvals = questions.filter(({ permission }) => permission).length;
  return [approvals, questions.length - approvals];
}
