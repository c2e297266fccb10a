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
  // The field's own warning may be out of view by the time the person reaches Send.
  const leavesText = Object.values(drafts ?? {}).some(
    (item) => item.other.trim() && !item.otherChosen,
  );
  return (
    <div class="form-send">
      <div>
        <p data-warns={leavesText}>
          {leavesText ? t.otherLeftOut : t.progress(done, replies.length)}
        </p>
        <progress value={done} max={replies.length} aria-hidden="true" />
      </div>
      <SendButton disabled={locked || done === 0} onClick={() => submit(replies)} />
    </div>
  );
}
