import type { ComponentChildren, ComponentType } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { now } from "../api/clock";
import type { Question } from "../api/types";
import { isIdle } from "../state/inbox";
import { route, type Section } from "../state/route";
import { Row, type RowProps } from "./Row";

/** A list up to this long is drawn whole, so that the browser's own search finds every row. */
const SHORT_LIST = 60;

/** The height that is assumed for a row until the first one has been measured. */
const FIRST_GUESS_PX = 110;

/** How far beyond the view rows are drawn, and how far the list scrolls between two redraws. */
const MARGIN_PX = 600;
const STEP_PX = 200;

export interface RowListProps {
  questions: Question[];
  section: Section;
  /** The row to keep in view, if that is not the open question's own. */
  openId?: string | null;
  Item?: ComponentType<RowProps>;
  /** What follows the rows. */
  children?: ComponentChildren;
}

/** A scrolling list that draws only the rows near its view, so that a thousand rows stay fast. */
export function RowList({
  questions,
  section,
  openId = route.value.id,
  Item = Row,
  children,
}: RowListProps) {
  const body = useRef<HTMLDivElement>(null);
  const heights = useRef(new Map<string, number>()).current;
  const [top, setTop] = useState(0);
  const [, setMeasured] = useState(false);

  // Rows are half as high on a laptop as on a phone, so one that was drawn stands for the rest.
  const usual = heights.values().next().value ?? FIRST_GUESS_PX;
  const edges = [0];
  const edge = (place: number) => edges[place] ?? 0;
  questions.forEach(({ id }, place) => {
    edges.push(edge(place) + (heights.get(id) ?? usual));
  });
  const rowsAbove = (y: number) =>
    Math.max(
      0,
      edges.findLastIndex((each) => each <= y),
    );
  const whole = questions.length <= SHORT_LIST;
  const first = whole ? 0 : rowsAbove(top - MARGIN_PX);
  const end = whole ? questions.length : rowsAbove(top + STEP_PX + innerHeight + MARGIN_PX);

  function follow(): void {
    const { scrollTop, clientHeight } = body.current as HTMLElement;
    // On a phone, an open card hides the list, which then has no size and no position.
    if (clientHeight > 0) setTop(scrollTop - (scrollTop % STEP_PX));
  }

  useLayoutEffect(() => {
    for (const row of body.current?.querySelectorAll<HTMLElement>("[data-row-id]") ?? []) {
      const height = row.parentElement?.getBoundingClientRect().height;
      if (height) heights.set(row.dataset.rowId as string, height);
    }
    setMeasured(heights.size > 0);
    follow();
  });

  const openAt = questions.findIndex(({ id }) => id === openId);
  useEffect(() => {
    const list = body.current as HTMLElement;
    const row = list.querySelector("[aria-current]");
    if (row) row.scrollIntoView({ block: "nearest" });
    else if (openAt >= 0) list.scrollTop = edge(openAt) - list.clientHeight / 2;
  }, [openId, openAt >= 0]);

  return (
    <div class="list-body" ref={body} onScroll={follow}>
      <div class="undrawn" style={{ height: `${edge(first)}px` }} />
      <ul>
        {questions.slice(first, end).map((question, place) => (
          <li key={question.id} aria-posinset={first + place + 1} aria-setsize={questions.length}>
            <Item question={question} section={section} idle={isIdle(question, now.peek())} />
          </li>
        ))}
      </ul>
      <div class="undrawn" style={{ height: `${edge(questions.length) - edge(end)}px` }} />
      {children}
    </div>
  );
}
