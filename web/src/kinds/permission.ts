import { ShieldQuestionMark } from "lucide";
import type { Decision } from "../api/types";
import { reveal } from "../approvals/invisible";
import { decisionText } from "../approvals/summary";
import { t, translated } from "../i18n";
import type { Kind } from "./kind";

export const permission: Kind<Decision> = {
  icon: ShieldQuestionMark,
  label: translated({ en: "Approval", pt: "Aprovação" }),
  answerText: decisionText,
  note: { label: t.reason, shown: reveal },
  searched: ({ permission }) => ({ ...permission, toolUseId: null, digest: null }),
  isLoading: ({ permission, truncated }) => truncated || permission?.input === null,
};
