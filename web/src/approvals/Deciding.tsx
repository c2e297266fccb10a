import { Check, Pencil, ShieldCheck, Undo2, X } from "lucide";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { holdsRounded } from "../api/json";
import type { Decision } from "../api/types";
import { AnswerButton } from "../cards/AnswerButton";
import type { DockProps } from "../cards/Answering";
import { NotSentWarning } from "../cards/Fate";
import { SEND_KEYS } from "../cards/SendButton";
import { TextField } from "../cards/TextField";
import { t } from "../i18n";
import { draftOf, editDraft } from "../state/drafts";
import { settle } from "../state/opening";
import { Modal } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import { typesByTouch } from "../ui/typing";
import { applyEdits } from "./editing";
import { reveal } from "./invisible";
import { Rules } from "./Rules";
import { asDecided } from "./summary";
import { w } from "./words";

/**
 * A pending approval's controls. While its draft has a note, they show the step that confirms a
 * deny.
 */
export function Deciding({ question, locked, sending }: DockProps) {
  const { id, sessionRules } = question;
  const { note, shelvedNote, edits } = draftOf(id);
  const [granting, setGranting] = useState(false);
  const root = useRef<HTMLDivElement>(null);
  const wantsFocus = useRef(false);

  const input = question.truncated ? null : asDecided(question)?.input;
  const { updated, faulty } = input && edits ? applyEdits(input, edits) : { updated: undefined };
  const blocked = locked || !input || faulty !== undefined;
  const editable = input && Object.keys(input).length > 0 && !holdsRounded(input);
  const denying = note !== undefined;

  useLayoutEffect(() => {
    if (!wantsFocus.current) return;
    wantsFocus.current = false;
    const reason = typesByTouch() ? null : root.current?.querySelector("textarea");
    (reason ?? root.current?.closest<HTMLElement>(".card"))?.focus();
  });

  function decide(decision: Decision): void {
    if (!locked) void settle(question, decision);
  }

  function allow(forSession?: true): void {
    setGranting(false);
    decide({ behavior: "allow", updatedInput: updated, forSession });
  }

  function toggleDeny(): void {
    wantsFocus.current = true;
    editDraft(id, { note: denying ? undefined : (shelvedNote ?? ""), shelvedNote: note });
  }

  return (
    <div class="dock deciding" ref={root} aria-busy={sending}>
      <div class="dock-controls">
        <NotSentWarning question={question} />
        {faulty !== undefined && !denying && (
          <p class="warning" role="alert">
            {w.mend(reveal(faulty))}
          </p>
        )}
        {denying ? (
          <>
            <TextField
              name="note"
              aria-label={t.reason}
              placeholder={w.reasonPlaceholder}
              value={note}
              onText={(note) => editDraft(id, { note })}
            />
            <AnswerButton
              look="big no"
              keys={SEND_KEYS}
              disabled={locked}
              onAnswer={() => decide({ behavior: "deny" })}
            >
              <Icon of={X} />
              {w.denyConfirm}
            </AnswerButton>
          </>
        ) : (
          <div class="pair">
            <button
              type="button"
              class="button big no"
              aria-disabled={locked}
              aria-keyshortcuts="D"
              onClick={toggleDeny}
            >
              <Icon of={X} />
              {w.deny}
            </button>
            {/* No key allows, so that a slip of the hand cannot. */}
            <AnswerButton look="big yes" disabled={blocked} onAnswer={() => allow()}>
              {!updated && <Icon of={Check} />}
              {updated ? w.allowEdited : w.allow}
            </AnswerButton>
          </div>
        )}
      </div>
      <div class="dock-footer">
        {denying ? (
          <button
            key="back"
            type="button"
            class="quiet"
            aria-disabled={locked}
            onClick={toggleDeny}
          >
            <Icon of={Undo2} />
            {t.keepQuestion}
          </button>
        ) : (
          <button
            key="edit"
            type="button"
            class="quiet"
            aria-disabled={locked || !editable}
            aria-keyshortcuts={edits ? undefined : "E"}
            // The second half of a double click would undo the first.
            onClick={({ detail }) => detail < 2 && editDraft(id, { edits: edits ? undefined : {} })}
          >
            <Icon of={edits ? Undo2 : Pencil} />
            {!edits ? w.edit : Object.keys(edits).length > 0 ? w.discard : w.stopEditing}
          </button>
        )}
        <span role="status">{sending && t.sending}</span>
        {!denying && sessionRules?.length ? (
          <button
            type="button"
            class="quiet"
            aria-disabled={blocked}
            onClick={() => setGranting(true)}
          >
            <Icon of={ShieldCheck} />
            {w.forSession}
          </button>
        ) : null}
      </div>
      {granting && (
        <Modal title={w.allowForSession} onClose={() => setGranting(false)}>
          <p class="explain">{w.grants}</p>
          <Rules rules={sessionRules ?? []} />
          <AnswerButton look="big yes" disabled={blocked} onAnswer={() => allow(true)}>
            {w.allowForSession}
          </AnswerButton>
        </Modal>
      )}
    </div>
  );
}
