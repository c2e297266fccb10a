import type { FormReply } from "../api/types";
import { t } from "../i18n";
import { draftOf, type ItemDraft } from "../state/drafts";
import type { ControlProps } from "./control";
import { SendButton } from "./SendButton";

function toReply(item: ItemDraft | undefined): FormReply {
  return {
    selected: item?.selected ?? [],
    other: item?.otherChosen && item.other.trim() ? item.other : null,
  };
}

/** The part of a form that stays in reach while its items scroll. */
export function FormControl({ question, locked, submit }: ControlProps) {
  const drafts = draftOf(question.id).items;
  const replies = (question.questions ?? []).map((_, index) => toReply(drafts?.[index]));
  const done = replies.filter(({ selected, other }) => selected.length > 0 || other).length;
  return (
    <div class="form-send">
      <div>
        <p>{t.progress(done, replies.length)}</p>
        <progress value={done} max={replies.length} aria-hidden="true" />
      </div>
      <SendButton disabled={locked || done === 0} onClick={() => submit(replies)} />
    </div>
  );
}
