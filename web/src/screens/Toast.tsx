import { Bell, Check, CheckCheck, Hourglass } from "lucide";
import { useEffect, useRef } from "preact/hooks";
import type { Notice } from "../api/types";
import { decisionOf, decisionText } from "../approvals/summary";
import { collectionText } from "../cards/Outcome";
import { RowText } from "../cards/RowText";
import { t } from "../i18n";
import { excerpt } from "../markdown/render";
import { fates } from "../state/fates";
import { findQuestion } from "../state/questions";
import { href, route } from "../state/route";
import { isSample } from "../state/sample";
import { useShown } from "../state/shown";
import { toast } from "../state/toast";
import { Icon } from "../ui/Icon";

const SHOWN_MS = 4000;

function Settled({ id }: { id: string }) {
  const question = findQuestion(id);
  if (!question) return null;
  const { status, collectedAt } = question;
  const decision = decisionOf(question);
  // It needs other people's yeses too.
  const waits = status === "pending";
  return (
    <a href={href(waits ? "inbox" : "history", id)}>
      <Icon of={collectedAt ? CheckCheck : Check} />
      <span>
        <b>{waits ? t.youSaidYes : decision ? decisionText(decision) : t.statuses[status]}</b>{" "}
        {!waits && !isSample(question) && collectionText(question)}
      </span>
    </a>
  );
}

/** A reply that waited for the network may be turned down long after the person has left its card. */
function NotUsed({ id }: { id: string }) {
  const fate = fates.get(id);
  if (!fate) return null;
  return (
    <a href={href("inbox", id)} data-tone="unsent">
      <Icon of={Hourglass} />
      <span>
        <b>{t.fateMarks[fate.kind]}</b> {fate.question && <RowText question={fate.question} />}
      </span>
    </a>
  );
}

function Noticed({ notice }: { notice: Notice }) {
  const link = useRef<HTMLAnchorElement>(null);
  useShown(notice.id, link);
  const card = notice.about ? findQuestion(notice.about) : undefined;
  return (
    <a ref={link} href={card?.status === "pending" ? href("inbox", card.id) : href("notices")}>
      <Icon of={Bell} />
      <span>
        <b>{notice.agent.name}</b> {excerpt(notice.message)}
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
      {shown && "unusedId" in shown && <NotUsed id={shown.unusedId} />}
      {shown && "done" in shown && (
        <p>
          <Icon of={Check} />
          <span>{shown.done}</span>
        </p>
      )}
      {shown && "notice" in shown && route.value.section !== "notices" && (
        <Noticed notice={shown.notice} />
      )}
    </div>
  );
}
