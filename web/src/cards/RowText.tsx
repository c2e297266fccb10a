import { useMemo } from "preact/hooks";
import type { Question } from "../api/types";
import { asDecided, summaryOf } from "../approvals/summary";
import { excerpt } from "../markdown/excerpt";

/** What was asked, in two lines at most. */
export function RowText({ question }: { question: Question }) {
  const permission = asDecided(question);
  const { asked, about } = useMemo(
    () => (permission ? summaryOf(permission) : { asked: excerpt(question.question), about: "" }),
    [question.question, permission],
  );
  return (
    <span class="row-text" dir={permission ? "ltr" : "auto"}>
      {asked} {about && <code>{about}</code>}
    </span>
  );
}
