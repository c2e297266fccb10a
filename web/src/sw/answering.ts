import { newAnswerId } from "../api/answerId";
import type { Question, QuestionPage, Refusal } from "../api/types";
import { setBadge } from "../pwa/badge";
import type { NotificationData } from "../pwa/messages";
import { call } from "./api";
import { buttonsFor } from "./buttons";
import { show } from "./notifications";
import { type Words, wordsIn } from "./words";

function ending({ status, type, answer, answeredBy }: Question, words: Words): string {
  if (status === "expired" || status === "cancelled") return words[status];
  if (status === "declined") return words.declinedBy(answeredBy ?? "");
  const given = buttonsFor(type, words).find((button) => button.answer === answer);
  return words.answeredBy(answeredBy ?? "", given?.title ?? "");
}

async function recount(): Promise<void> {
  const { content } = await call<QuestionPage>("questions?status=pending&limit=200");
  await setBadge(content.questions.length);
}

/** Sends the answer that a notification's button stands for. It is silent only if that ends the question. */
export async function answerFrom(notification: Notification, action: string): Promise<void> {
  const { body, lang, tag } = notification;
  const words = wordsIn(lang);
  // A second tap on the same button repeats its id, so a reply that was lost counts once.
  const data: NotificationData = { attempt: newAnswerId(), ...notification.data };
  const button = buttonsFor(data.actions, words).find((each) => each.action === action);
  const post = () =>
    call<Partial<Refusal & Question>>(`questions/${encodeURIComponent(data.id ?? "")}/answer`, {
      answer: button?.answer,
      answerId: `${data.attempt}-${action}`,
    });
  const reply = await post()
    .catch(post)
    .catch(() => undefined);

  const outcome = { kind: "outcome", hash: data.hash } as const;
  if (reply?.content.status === "pending") {
    return show({ title: words.counted, body, lang, tag, data: outcome });
  }
  if (reply?.ok) return recount().catch(() => {});
  const { error, question } = reply?.content ?? {};
  if (question || error?.code === "not_found") {
    const why = question ? ending(question, words) : words.gone;
    return show({ title: words.late, body: `${why}\n${body}`, lang, tag, data: outcome });
  }
  if (error?.code === "signed_out") {
    return show({ title: words.signedOut, body, lang, tag, data: { ...data, actions: null } });
  }
  return show({ title: words.notSent, body, lang, tag, data });
}
