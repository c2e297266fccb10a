import { t } from "../i18n";
import { draftOf, editDraft } from "../state/drafts";
import { isComposing, typesByTouch } from "../ui/keyboard";
import type { ControlProps } from "./control";
import { SendButton } from "./SendButton";
import { TextField } from "./TextField";

export function TextControl({ question: { id }, locked, submit }: ControlProps) {
  const text = draftOf(id).text ?? "";
  const ready = !locked && text.trim() !== "";

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== "Enter" || event.shiftKey || isComposing(event) || typesByTouch()) return;
    event.preventDefault();
    if (ready && !event.repeat) submit(text);
  }

  return (
    <div class="composer">
      <TextField
        name="answer"
        aria-label={t.yourAnswer}
        aria-keyshortcuts="R"
        placeholder={t.answerPlaceholder}
        value={text}
        onText={(text) => editDraft(id, { text })}
        onKeyDown={onKeyDown}
      />
      <p class="hint">{t.enterHint}</p>
      <SendButton disabled={!ready} onClick={() => submit(text)} />
    </div>
  );
}
