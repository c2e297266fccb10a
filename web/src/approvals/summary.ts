import type { Decision, Permission, Question, ToolInput } from "../api/types";
import { t } from "../i18n";
import { excerpt, shorten } from "../markdown/excerpt";
import { reveal } from "./invisible";

// The server chooses the same text for a push, and for an input that is too large to be listed.
const TELLING_FIELDS = "command file_path notebook_path path url query pattern plan".split(" ");
const GIST_LENGTH = 200;

/** The start of the command, the path or the plan, or else of the first text. */
export function gistOf(input: ToolInput): string {
  const values = [...TELLING_FIELDS.map((key) => input[key]), ...Object.values(input)];
  const text = values.find((value): value is string => typeof value === "string" && value !== "");
  return shorten(text ?? "", GIST_LENGTH);
}

/** An approval as people are deciding on it. Where it needs several, one may have edited it. */
export const asDecided = ({ permission, edit }: Question) =>
  permission && edit ? { ...permission, input: edit.input } : permission;

/** What an approval asks and what that is about, each on one line. */
export function summaryOf({ toolName, input, gist = "" }: Permission) {
  const lines = (input ? gistOf(input) : gist).replaceAll("\r\n", "\n");
  const about = reveal(lines.replace(/^\n+|\n+$/g, ""));
  if (toolName === "ExitPlanMode") {
    return { asked: t.allowPlan, about: excerpt(about.replace(/^#+ /, "")) };
  }
  // A second line is a second command, and must not pass for the first one's arguments.
  return { asked: t.allowTool(reveal(toolName)), about: about.replaceAll("\n", " ↵ ") };
}

export function decisionText(
  { behavior, updatedInput, forSession }: Decision,
  unsent = false,
): string {
  const { allow, deny } = unsent ? t.unsentDecisions : t.decisions;
  if (behavior !== "allow") return deny;
  const parts = [updatedInput && t.decisions.edited, forSession && t.decisions.forSession];
  return [allow, ...parts].filter(Boolean).join(" ");
}

export const decisionOf = ({ permission, answer }: Question) =>
  permission ? (answer as Decision | null) : null;

/**
 * Returns the status whose colour and icon to use. A deny is an answer, but must not look like a
 * yes.
 */
export const toneOf = (question: Question) =>
  decisionOf(question)?.behavior === "deny" ? "declined" : question.status;
