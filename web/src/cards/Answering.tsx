import { Ban, MessageSquareText, Undo2 } from "lucide";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Answer, Question } from "../api/types";
import { AttachButton, FileTray } from "../files/lazy";
import { t } from "../i18n";
import { kindOf } from "../kinds";
import { draftOf, editDraft } from "../state/drafts";
import { settle } from "../state/opening";
import { takeBack } from "../state/outbox";
import { Icon } from "../ui/Icon";
import { typesByTouch } from "../ui/typing";
import { AnswerButton } from "./AnswerButton";
import { NotSentWarning } from "./Fate";
import { SEND_KEYS } from "./SendButton";
import { TextField } from "./TextField";

export interface DockProps {
  question: Question;
  locked: boolean;
  sending: boolean;
}

/** A pending card's controls, with the note and the decline that every type has. */
export function Answering({ question, locked, sending }: DockProps) {
  const { id } = question;
  const { note } = draftOf(id);
  const { Control } = kindOf(question);
  const [declining, setDeclining] = useState(false);
  const root = useRef<HTMLDivElement>(null);
  const wantsNoteFocus = useRef(false);

  useLayoutEffect(() => {
    if (wantsNoteFocus.current) root.current?.querySelector<HTMLElement>("[name=note]")?.focus();
    wantsNoteFocus.current = false;
  });

  function submit(answer?: Answer): void {
    if (!locked) void settle(question, answer);
  }

  function toggleNote(): void {
    wantsNoteFocus.current = note === undefined;
    editDraft(id, { note: note === undefined ? "" : undefined });
  }

  function toggleDecline(): void {
    wantsNoteFocus.current = !declining && !typesByTouch();
    setDeclining(!declining);
  }

  return (
    <div class="dock" ref={root} aria-busy={sending}>
      <div class="dock-controls">
        <NotSentWarning question={question} />
        <FileTray draftId={id} onStop={() => takeBack(id)} />
        {declining && <p class="explain">{t.declineWhy}</p>}
        {(declining || note !== undefined) && (
          <TextField
            name="note"
            aria-label={t.note}
            aria-keyshortcuts="A"
            placeholder={t.notePlaceholder}
            value={note ?? ""}
            onText={(note) => editDraft(id, { note })}
          />
        )}
        {declining ? (
          <AnswerButton look="big no" keys={SEND_KEYS} disabled={locked} onAnswer={() => submit()}>
            {t.declineConfirm}
          </AnswerButton>
        ) : Control ? (
          <Control question={question} locked={locked} submit={submit} />
        ) : (
          <p class="explain">{t.unknownType}</p>
        )}
      </div>
      <div class="dock-footer">
        {Control && !declining && (
          <button
            type="button"
            class="quiet"
            aria-disabled={sending}
            aria-keyshortcuts={note === undefined ? "A" : undefined}
            onClick={toggleNote}
          >
            <Icon of={MessageSquareText} />
            {note === undefined ? t.addNote : t.removeNote}
          </button>
        )}
        {/* Only text goes with one yes of several, or to a hook, whose deadline is fixed. */}
        {question.extendable !== false && !question.approvers && <AttachButton draftId={id} />}
        <span role="status">{sending && t.sending}</span>
        <button
          type="button"
          class="quiet"
          aria-disabled={locked}
          aria-keyshortcuts="D"
          onClick={toggleDecline}
        >
          <Icon of={declining ? Undo2 : Ban} />
          {declining ? t.keepQuestion : t.decline}
        </button>
      </div>
    </div>
  );
}
