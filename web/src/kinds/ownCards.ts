// The kinds that have a card of their own. A card reads the table of kinds, so naming one in that
// table would make a circle of imports.

import type { Question } from "../api/types";
import { ApprovalCard } from "../approvals/lazy";
import { Card } from "../cards/Card";
import { lazy } from "../ui/lazy";

const OWN_CARDS = new Map([["permission", ApprovalCard]]);

const ApproversCard = lazy(async () => (await import("../approvers/ApproversCard")).ApproversCard);

export const cardFor = ({ type, approvers }: Question) =>
  approvers ? ApproversCard : (OWN_CARDS.get(type) ?? Card);
