import { useLayoutEffect, useRef } from "preact/hooks";
import { RowContent, type RowProps } from "../cards/Row";
import { RowList, type RowListProps } from "../cards/RowList";
import { pending, queue } from "../state/inbox";
import { groupOf, leaders } from "./grouping";
import { countKinds, mayBeAllowed, stillOpen } from "./standing";
import { freeze, reviewed, selected } from "./state";
import { w } from "./words";

/** The row that was ticked last, from which a click with Shift takes a range. */
let anchor: string | undefined;

const isSelected = ({ id }: { id: string }) => selected.value?.has(id);

/** Ticks questions by id, so one that joins a row later is not ticked with it. */
function tick(questions: { id: string }[], on: boolean): void {
  const ids = new Set(selected.value);
  for (const { id } of questions) {
    if (on) ids.add(id);
    else ids.delete(id);
  }
  selected.value = ids;
}

function rowsUpTo(id: string) {
  const ids = leaders.value.map((each) => each.id);
  const ends = [ids.indexOf(id), ids.indexOf(anchor ?? id)].filter((place) => place >= 0);
  return ids.slice(Math.min(...ends), Math.max(...ends) + 1).flatMap((each) => groupOf(each) ?? []);
}

function TickedRow({ question, idle }: RowProps) {
  const { id } = question;
  const group = groupOf(id) ?? [question];
  const count = group.filter(isSelected).length;
  // Firefox does not pass Shift on from a label to its box.
  const withShift = useRef(false);
  const noteShift = ({ shiftKey }: MouseEvent | KeyboardEvent) => {
    withShift.current = shiftKey;
  };
  return (
    <label class="row ticked-row" data-row-id={id} data-idle={idle} onPointerDown={noteShift}>
      <input
        type="checkbox"
        checked={count === group.length}
        indeterminate={count > 0 && count < group.length}
        onKeyDown={noteShift}
        onChange={({ currentTarget: { checked } }) => {
          tick(withShift.current ? rowsUpTo(id) : group, checked);
          anchor = id;
        }}
      />
      <RowContent question={question} idle={idle} group={group[1] && group} />
    </label>
  );
}

/** The inbox's list with a box on each row, and what can be done with those that are ticked. */
export function Selecting(props: RowListProps) {
  const all = useRef<HTMLInputElement>(null);
  const chosen = pending.value.filter(isSelected);
  const open = chosen.filter(stillOpen);
  const shownCount = queue.value.filter(isSelected).length;
  const canAllow = open.some(mayBeAllowed);

  useLayoutEffect(() => {
    anchor = undefined;
    all.current?.focus();
    function onKey({ key, target }: KeyboardEvent): void {
      const isFromList = (target as Element).closest(".list") && !reviewed.value;
      if (key !== "Escape" || !isFromList || (target as Element).closest("dialog, .search")) return;
      selected.value = null;
      document.querySelector<HTMLElement>(".select-many")?.focus();
    }
    addEventListener("keydown", onKey);
    return () => {
      removeEventListener("keydown", onKey);
      // The inbox has emptied. Its next questions should open as usual.
      if (pending.peek().length === 0) selected.value = null;
    };
  }, []);

  function review(refusing: boolean): void {
    if (refusing ? open.length > 0 : canAllow) reviewed.value = freeze(open, refusing);
  }

  return (
    <>
      <div class="selection-head">
        <label>
          <input
            ref={all}
            type="checkbox"
            checked={shownCount > 0 && shownCount === queue.value.length}
            indeterminate={shownCount > 0 && shownCount < queue.value.length}
            onChange={({ currentTarget: { checked } }) => tick(queue.value, checked)}
          />
          {w.selectAll}
        </label>
        <span role="status">{w.selected(chosen.length, chosen.length - shownCount)}</span>
      </div>
      <RowList {...props} Item={TickedRow} />
      <div class="selection-foot pair">
        <button
          type="button"
          class="button no"
          aria-disabled={open.length === 0}
          onClick={() => review(true)}
        >
          {w.refuseFirst(...countKinds(open))}
        </button>
        <button
          type="button"
          class="button yes"
          aria-disabled={!canAllow}
          onClick={() => review(false)}
        >
          {w.allowFirst}
        </button>
      </div>
    </>
  );
}
