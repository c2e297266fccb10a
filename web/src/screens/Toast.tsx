import { Bell, Check, CheckCheck, Hourglass } from "lucide";
import { useEffect } from "preact/hooks";
import { t } from "../i18n";
import { excerpt } from "../markdown/render";
import { draftOf } from "../state/drafts";
import { findQuestion } from "../state/questions";
import { href, route } from "../state/route";
import { toast } from "../state/toast";
import { Icon } from "../ui/Icon";

const SHOWN_MS = 4000;

function Settled({ id }: { id: string }) {
  const question = findQuestion(id);
  if (!question) return null;
  const { status, collectedAt } = question;
  if (draftOf(id).late) {
    return (
      <a href={href("history", id)} data-tone="unsent">
        <Icon of={Hourglass} />
        <span>{t.lateBriefly}</span>
      </a>
    );
  }
  return (
    <a href={href("history", id)}>
      <Icon of={collectedAt ? CheckCheck : Check} />
      <span>
        <b>{t.statuses[status]}</b> {collectedAt ? t.collected : t.notCollected}
      </span>
    </a>
  );
}

export function Toast() {
  const shown = toast.value;

  useEffect(() => {
    const timer = setTimeout(() => {
      toast.value = null;
    }, SHOWN_MS);
    return () => clearTimeout(timer);
  }, [shown]);

  return (
    <div class="toast" aria-live="polite">
      {shown && "settledId" in shown && <Settled id={shown.settledId} />}
      {shown && "notice" in shown && route.value.section !== "notices" && (
        <a href={href("notices")}>
          <Icon of={Bell} />
          <span>
            <b>{shown.notice.agent.name}</b> {excerpt(shown.notice.message)}
          </span>
        </a>
      )}
    </div>
  );
}
