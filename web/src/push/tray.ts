import { effect } from "@preact/signals";
import { Refusal, session } from "../api/http";
import { setBadge } from "../pwa/badge";
import type { NotificationData } from "../pwa/messages";
import { connection, syncCount } from "../state/connection";
import { hasMyYes, pendingCount } from "../state/inbox";
import { notices, readUpTo, sentAt } from "../state/notices";
import { findQuestion, loadQuestion } from "../state/questions";
import { throttled } from "../state/throttled";

async function needsNoAnswer(id: string): Promise<boolean> {
  try {
    // A push can outrun the socket, so a question that is not in the list may be brand new.
    if (!findQuestion(id)) await loadQuestion(id);
  } catch (error) {
    return error instanceof Refusal;
  }
  const question = findQuestion(id);
  return question?.status !== "pending" || hasMyYes(question);
}

async function isOutdated({ kind, id }: Partial<NotificationData>): Promise<boolean> {
  if (session.value === null) return kind !== "outcome";
  if (kind === "summary") return pendingCount.value === 0 && !document.hidden;
  if (kind === "notice") {
    return notices.value.some((notice) => notice.id === id && sentAt(notice) <= readUpTo.value);
  }
  return kind === "question" && typeof id === "string" && needsNoAnswer(id);
}

async function closeWhere(goes: typeof isOutdated): Promise<void> {
  try {
    const registration = await navigator.serviceWorker?.getRegistration();
    for (const notification of (await registration?.getNotifications?.()) ?? []) {
      if (await goes(notification.data ?? {})) notification.close();
    }
  } catch {}
}

export const clearTray = () => closeWhere(async () => true);

function update(): void {
  const signedOut = session.value === null;
  if (!signedOut && connection.value !== "live") return;
  void setBadge(signedOut ? 0 : pendingCount.value);
  void closeWhere(isOutdated);
}

/** Keeps the icon's badge, and the notifications that are showing, in step with the inbox. */
export function startTray(): void {
  const updateSoon = throttled(update, 100);
  effect(() => {
    for (const cause of [session, syncCount, pendingCount, readUpTo]) cause.value;
    updateSoon();
  });
  document.addEventListener("visibilitychange", updateSoon);
}
