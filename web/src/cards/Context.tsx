import type { Question } from "../api/types";
import { Attachments } from "../files/lazy";
import { t } from "../i18n";
import { Markdown } from "../markdown/Markdown";
import { Missing } from "./Missing";

interface Props {
  question: Question;
  failing: boolean;
  /** Whether the question may have a context that has yet to be loaded. */
  incomplete: boolean;
  titled?: boolean;
  /** Whether it scrolls by itself, for which a keyboard needs to focus it. */
  scrolls?: boolean;
}

/** The files and the context that the agent sent with a question. */
export function Context({ question, failing, incomplete, titled = true, scrolls }: Props) {
  const { context } = question;
  return (
    <>
      <Attachments files={question.attachments} />
      {(context || incomplete) && (
        <section class="context" aria-label={t.context} tabIndex={scrolls ? 0 : undefined}>
          {titled && <h3 class="eyebrow">{t.context}</h3>}
          {context && <Markdown source={context} />}
          {incomplete && <Missing question={question} failing={failing} />}
        </section>
      )}
    </>
  );
}
