import { ChevronsUp, Forward, type IconNode, UserRoundX } from "lucide";
import type { Question, RouteStep } from "../api/types";
import { reveal } from "../approvals/invisible";
import { Icon } from "../ui/Icon";
import { Ago } from "../ui/Time";
import { isolated, listOf } from "./names";
import { w } from "./words";

function describe({ kind, by, to }: RouteStep, approvers?: number): [IconNode, string] {
  const names = listOf(to);
  if (kind === "escalation") return [ChevronsUp, w.escalated(names)];
  if (kind === "orphaned") return [UserRoundX, (approvers ? w.tooFew : w.orphaned)(names)];
  return [Forward, kind === "handover" && by ? w.handedBy(isolated(by), names) : w.moved(names)];
}

/** How a question came to the people who have it now. */
export function Route({ question: { route, permission, approvers } }: { question: Question }) {
  if (!route?.length) return null;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard needs the focus here to scroll it
    <ol class="route" aria-label={w.route} tabIndex={0}>
      {route.map((step, place) => {
        const [icon, text] = describe(step, approvers);
        return (
          <li key={place}>
            <Icon of={icon} />
            <p>
              {text} <Ago at={step.at} />
            </p>
            {step.note && (
              <blockquote dir="auto">{permission ? reveal(step.note) : step.note}</blockquote>
            )}
          </li>
        );
      })}
    </ol>
  );
}
