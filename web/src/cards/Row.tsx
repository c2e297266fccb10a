import { useComputed } from "@preact/signals";
import { Paperclip } from "lucide";
import { useRef } from "preact/hooks";
import { session } from "../api/http";
import type { Question } from "../api/types";
import { toneOf } from "../approvals/summary";
import { t } from "../i18n";
import { kindOf } from "../kinds";
import { draftOf, holdsWork } from "../state/drafts";
import { fates } from "../state/fates";
import { hasMyYes } from "../state/inbox";
import { isDelayed } from "../state/outbox";
import { findQuestion } from "../state/questions";
import { href, route, type Section } from "../state/route";
import { useShown } from "../state/shown";
import { AgentName, Avatar } from "../ui/Agent";
import { Icon } from "../ui/Icon";
import { Ago, Countdown } from "../ui/Time";
import { Urgent } from "../ui/Urgent";
import { answerText } from "./AnswerView";
import { STATUS_ICONS } from "./Outcome";
import { RowText } from "./RowText";

/** Where this person's own reply stands. */
function Mark({ question: { id, status } }: { question: Question }) {
  const kind = fates.get(id)?.kind;
  const warning = isDelayed(id) ? t.notSent : kind && t.fateMarks[kind];
  if (warning) return <span class={kind === "sent" ? "chip" : "chip unsent"}>{warning}</span>;
  return status === "pending" && holdsWork(draftOf(id)) ? (
    <span class="chip">{t.draft}</span>
  ) : null;
}

function FileCount({
  question: { attachments = [], answerAttachments = [] },
}: {
  question: Question;
}) {
  const count = attachments.length + answerAttachments.length;
  return count > 0 ? (
    <span class="row-files" role="img" aria-label={t.fileCount(count)}>
      <Icon of={Paperclip} />
      {count}
    </span>
  ) : null;
}

function Summary({ question, idle, group }: ContentProps) {
  const { status, answer, answeredBy, to, approvers, approvals } = question;
  const { team, person } = session.value ?? {};
  if (status !== "pending") {
    return (
      <span class="row-summary" data-tone={toneOf(question)}>
        <Icon of={STATUS_ICONS[toneOf(question)]} />
        <bdi>
          {answer === null || answer === ""
            ? t.statuses[status]
            : answerText(question, answer).slice(0, 200)}
        </bdi>
        <FileCount question={question} />
        <Mark question={question} />
        {team && answeredBy && <bdi class="row-person">{answeredBy}</bdi>}
      </span>
    );
  }
  return (
    <span class="row-summary">
      <Icon of={kindOf(question).icon} />
      {/* The count leaves no room for the kind's name, and "Yes or no" must not be cut to "Yes". */}
      <bdi>
        {group ? t.identical(group.length) : idle ? t.idle : !approvers && kindOf(question).label}
      </bdi>
      {approvers && (
        <span class="chip">
          {hasMyYes(question) && `${t.youSaidYes} · `}
          {approvals?.length}/{approvers}
        </span>
      )}
      <FileCount question={question} />
      <Urgent
        priority={(group?.find(({ priority }) => priority === "urgent") ?? question).priority}
      />
      <Mark question={question} />
      {team && to.some((name) => name !== person?.name) && (
        <bdi class="row-person">{to.join(", ")}</bdi>
      )}
    </span>
  );
}

interface ContentProps {
  question: Question;
  idle?: boolean;
  /** The identical approvals that the row stands for, `question` first. */
  group?: Question[];
}

export function RowContent({ question, idle, group }: ContentProps) {
  const { id, agent, createdAt, settledAt } = question;
  const all = group ?? [question];
  // A row may stand for a question that has gone to someone else.
  const isOwed = useComputed(() => findQuestion(id)?.status === "pending").value;
  // The server's times are all in UTC and of one length, so they sort as text.
  const [deadline = ""] = all.map(({ expiresAt }) => expiresAt).sort();
  return (
    <>
      {group ? (
        <span class="avatar stack" aria-hidden="true">
          {group.length}
        </span>
      ) : (
        <Avatar name={agent.name} />
      )}
      <span class="row-top">
        <AgentName
          name={[...new Set(all.map(({ agent }) => agent.name))].join(", ")}
          tag={group ? undefined : question.agentTag}
        />
        <Ago at={settledAt ?? createdAt} />
      </span>
      <RowText question={question} />
      <Summary question={question} idle={idle} group={group} />
      {isOwed && <Countdown until={deadline} />}
    </>
  );
}

export interface RowProps extends ContentProps {
  /** The list that it is in, where its card opens. */
  section: Section;
  /** Opens something in place of the card. */
  onOpen?(): void;
}

export function Row({ section, onOpen, ...content }: RowProps) {
  const { question, group, idle } = content;
  const { id } = question;
  const ids = (group ?? [question]).map((each) => each.id);
  const link = useRef<HTMLAnchorElement>(null);
  const isOwn = useComputed(() => route.value.id === id).value;
  const open = group ? ids.includes(route.value.id ?? "") : isOwn;
  useShown(ids, link);

  return (
    <a
      ref={link}
      class="row"
      href={href(section, id)}
      aria-current={open || undefined}
      aria-haspopup={onOpen && "dialog"}
      data-row-id={id}
      data-idle={idle}
      onClick={(event) => {
        if (!onOpen) return;
        event.preventDefault();
        onOpen();
      }}
    >
      <RowContent {...content} />
    </a>
  );
}
