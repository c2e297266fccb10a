import { CloudOff } from "lucide";
import type { Question, Reply } from "../api/types";
import { t } from "../i18n";
import { takeBack } from "../state/outbox";
import { Icon } from "../ui/Icon";
import { AnswerView } from "./AnswerView";

export function Unsent({ question, reply }: { question: Question; reply: Reply }) {
  return (
    <div class="dock">
      <div class="dock-controls outcome" data-tone="unsent" role="status">
        <div class="outcome-head">
          <Icon of={CloudOff} />
          <div>
            <h3>{t.notSent}</h3>
            <p>{t.notSentBody}</p>
          </div>
        </div>
        {reply.answer === undefined && <p class="answer">{t.declineConfirm}</p>}
        <AnswerView question={question} answer={reply.answer} note={reply.note} />
      </div>
      <div class="dock-footer">
        <button type="button" class="quiet" onClick={() => takeBack(question.id)}>
          {t.takeBack}
        </button>
      </div>
    </div>
  );
}
