import type { Question } from "../api/types";
import { Markdown } from "../markdown/Markdown";
import { Icon } from "../ui/Icon";
import { kindOf } from "./kinds";

/** A question up to this long is set as a headline. */
const HEADLINE_LENGTH = 160;

/** What was asked. For a form that takes no more input, that is each of its questions. */
export function Wording({ question }: { question: Question }) {
  const texts = question.questions?.map((item) => item.question) ?? [question.question];
  return (
    <div class="question" data-headline={texts.join("").length <= HEADLINE_LENGTH}>
      <span class="question-kind">
        <Icon of={kindOf(question.type).icon} />
      </span>
      {texts.map((text, index) => (
        <Markdown key={index} source={text} />
      ))}
    </div>
  );
}
