// All of "many at once" that the first load has: the ways into it.

import { Layers, ListChecks } from "lucide";
import { useEffect } from "preact/hooks";
import { Row, type RowProps } from "../cards/Row";
import { t } from "../i18n";
import { pendingCount } from "../state/inbox";
import { show } from "../state/route";
import { Icon } from "../ui/Icon";
import { lazy, usePrefetch } from "../ui/lazy";
import { type Group, groupOf } from "./grouping";
import { freeze, reviewed, selected } from "./state";

const parts = () => import("./bulk");

const Review = lazy(async () => (await parts()).Review, { quiet: true });
export const Selecting = lazy(async () => (await parts()).Selecting);

async function review(group: Group): Promise<void> {
  const frozen = freeze(group);
  try {
    await parts();
    reviewed.value ??= frozen;
  } catch {
    // With no network and no copy of the view's code, they can still be answered one by one.
    show("inbox", group[0].id);
  }
}

/** The view of several questions, while it is open. Neither it nor a selection outlives the inbox. */
export function ReviewIfAny() {
  useEffect(
    () => () => {
      reviewed.value = selected.value = null;
    },
    [],
  );
  return reviewed.value && <Review {...reviewed.value} />;
}

export function InboxRow(props: RowProps) {
  const group = groupOf(props.question.id);
  if (!group?.[1]) return <Row {...props} />;
  return <Row {...props} group={group} onOpen={() => review(group)} />;
}

function Toggle() {
  usePrefetch(parts);
  return (
    <button
      type="button"
      class="icon-button select-many"
      aria-label={t.selectSeveral}
      title={t.selectSeveral}
      aria-pressed={selected.value !== null}
      aria-keyshortcuts="X"
      // The second half of a double click would undo the first.
      onClick={({ detail }) => {
        if (detail < 2) selected.value = selected.value ? null : new Set();
      }}
    >
      <Icon of={ListChecks} />
    </button>
  );
}

export const SelectButton = () => (pendingCount.value > 1 || selected.value ? <Toggle /> : null);

/** Above the card of one of several identical approvals: the way to all of them. */
export function ReviewAll({ id }: { id: string }) {
  const group = groupOf(id);
  if (!group?.[1]) return null;
  return (
    <button type="button" class="copy review-all" onClick={() => review(group)}>
      <Icon of={Layers} />
      {t.reviewAll(group.length)}
    </button>
  );
}
