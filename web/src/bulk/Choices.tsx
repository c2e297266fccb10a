import { Check, Undo2, X } from "lucide";
import { useEffect, useRef } from "preact/hooks";
import type { Question } from "../api/types";
import { AnswerButton } from "../cards/AnswerButton";
import { TextField } from "../cards/TextField";
import { t } from "../i18n";
import { discardDraft, draftOf, editDraft } from "../state/drafts";
import { Icon } from "../ui/Icon";
import { typesByTouch } from "../ui/typing";
import { countKinds } from "./standing";
import { w } from "./words";

/** The note is kept as a draft under this id, so closing the view or reloading loses none of it. */
const NOTE_DRAFT = "bulk";

interface RefusingProps {
  open: Question[];
  onRefuse(note?: string): void;
  /** Absent if there is nothing to go back to. */
  onBack?(): void;
}

/** The step that confirms a deny or a decline. */
export function Refusing({ open, onRefuse, onBack }: RefusingProps) {
  const root = useRef<HTMLDivElement>(null);
  const { note = "" } = draftOf(NOTE_DRAFT);

  // A layout effect would run before the dialog has opened, when nothing in it can take the focus.
  useEffect(() => {
    const field = typesByTouch() ? null : root.current?.querySelector("textarea");
    (field ?? root.current?.closest(".review")?.querySelector<HTMLElement>(".card-body"))?.focus();
  }, []);

  function refuse(): void {
    onRefuse(note.trim() ? note : undefined);
    discardDraft(NOTE_DRAFT);
  }

  function onKeyDown({ key, ctrlKey, metaKey, repeat }: KeyboardEvent): void {
    if (key !== "Enter" || !(ctrlKey || metaKey) || repeat) return;
    root.current?.querySelector<HTMLElement>("[data-answers]")?.click();
  }

  return (
    <div class="refusing" ref={root}>
      <TextField
        name="note"
        aria-label={t.note}
        placeholder={w.notePlaceholder}
        value={note}
        onText={(note) => editDraft(NOTE_DRAFT, { note })}
        onKeyDown={onKeyDown}
      />
      <AnswerButton look="big no" disabled={false} onAnswer={refuse}>
        <Icon of={X} />
        {w.refuse(...countKinds(open))}
      </AnswerButton>
      {onBack && (
        <button type="button" class="quiet" onClick={onBack}>
          <Icon of={Undo2} />
          {t.keepQuestion}
        </button>
      )}
    </div>
  );
}

interface AllowingProps {
  open: Question[];
  allowCount: number;
  blocked: boolean;
  onAllow(): void;
  onRefusing(): void;
}

export function Allowing({ open, allowCount, blocked, onAllow, onRefusing }: AllowingProps) {
  return (
    <div class="pair">
      {/* It opens a step, but a double tap that opened the view must not land on it either. */}
      <AnswerButton look="big no" disabled={false} onAnswer={onRefusing}>
        {w.refuseFirst(...countKinds(open))}
      </AnswerButton>
      <AnswerButton look="big yes" disabled={blocked} onAnswer={onAllow}>
        <Icon of={Check} />
        {w.allow(allowCount)}
      </AnswerButton>
    </div>
  );
}
