import type { Question } from "../api/types";
import { reveal } from "../approvals/invisible";
import { isMe, listOf } from "../team/names";
import { Ago } from "../ui/Time";
import { w } from "./words";

/** How many people must say yes, and who has. It is short, to leave room for the request. */
export function Count({ question }: { question: Question }) {
  const { approvers = 1, approvals = [], edit, status } = question;
  const names = approvals.map(({ person }) => (isMe(person) ? w.you : person));
  const pending = status === "pending";
  return (
    <section class="approvers" aria-label={w.title} aria-live="polite">
      <header>
        <b>{w.count(names.length, approvers)}</b>
        <span class="approvers-meter" aria-hidden="true">
          {Array.from({ length: approvers }, (_, place) => (
            <i key={place} data-given={place < names.length} />
          ))}
        </span>
      </header>
      <p>
        {pending && edit && `${w.startedAgain} `}
        {names.length > 0 ? w.yesFrom(listOf(names)) : pending && w.rule(approvers)}
      </p>
    </section>
  );
}

export function Notes({ question: { approvals = [], permission } }: { question: Question }) {
  const noted = approvals.filter(({ note }) => note);
  return noted.length > 0 ? (
    <section class="approvers" aria-label={w.notes}>
      {noted.map(({ person, at, note }) => (
        <div key={person}>
          <bdi>{person}</bdi> <Ago at={at} />
          <blockquote dir="auto">{permission ? reveal(note ?? "") : note}</blockquote>
        </div>
      ))}
    </section>
  ) : null;
}
