import { batch } from "@preact/signals";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Decision, Question } from "../api/types";
import { t } from "../i18n";
import { pending } from "../state/inbox";
import { outgoingTo, takeBack } from "../state/outbox";
import { findQuestion } from "../state/questions";
import { route, show } from "../state/route";
import { FullScreen } from "../ui/FullScreen";
import { noteNewScene } from "../ui/guard";
import { MoreBelow } from "../ui/MoreBelow";
import { Allowing, Refusing } from "./Choices";
import { type Group, groupsOf } from "./grouping";
import { Report, type Sent } from "./Report";
import { Section } from "./Section";
import { allowAll, refuseAll } from "./sending";
import { mayBeAllowed, stillOpen } from "./standing";
import { type Reviewed, reviewed, selected } from "./state";
import { w } from "./words";

function close(): void {
  reviewed.value = null;
}

function openCard(id: string): void {
  batch(() => {
    // This takes the view's own place in the browser's history.
    show("inbox", id);
    close();
  });
}

/** Closes the view, and moves on from a card under it that was one of those answered. */
function finish(questions: Question[]): void {
  function moveOn(): void {
    const { id } = route.value;
    if (!id || !questions.some((each) => each.id === id) || outgoingTo(id)) return;
    // On a phone the list is the way to the rest. A wide screen opens the first of them by itself.
    if (findQuestion(id)?.status !== "pending") show("inbox");
  }
  // Closing goes back in the browser's history, which would undo a move that was made before.
  if (history.state?.fullScreen) addEventListener("popstate", moveOn, { once: true });
  else moveOn();
  selected.value = null;
  close();
}

/** The replies of a row that is opened while they all wait for the network. */
function unsentAmong(questions: Question[]): Sent | undefined {
  const replies = questions.map(({ id }) => outgoingTo(id));
  if (!replies.every(Boolean)) return;
  const allowing = (replies[0]?.answer as Decision | undefined)?.behavior === "allow";
  return { questions, allowing };
}

/** Finds for each group a member that the device has whole, and keeps it after that one has ended. */
function useWholes(groups: Group[]): Map<Group, Question> {
  const wholes = useRef(new Map<Group, Question>()).current;
  for (const group of groups.filter((each) => !wholes.has(each))) {
    const whole = group.map(({ id }) => findQuestion(id)).find((each) => each && !each.truncated);
    // It stands for them all, so an edit that it has gained meanwhile must not be shown as theirs.
    if (whole) wholes.set(group, { ...whole, edit: group[0].edit });
  }
  return wholes;
}

/** Marks the end of the requests. `onSeen` is called when that has been in view. */
function End({ onSeen }: { onSeen(): void }) {
  const end = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => entries.some(({ isIntersecting }) => isIntersecting) && onSeen(),
      { root: end.current?.parentElement, rootMargin: "64px" },
    );
    observer.observe(end.current as HTMLElement);
    return () => observer.disconnect();
  }, []);
  return <div class="scroll-end" ref={end} />;
}

interface DecidingProps extends Reviewed {
  onSent(sent: Sent): void;
}

function Deciding({ questions, known, refusing: atFirst, onSent }: DecidingProps) {
  const groups = useMemo(() => groupsOf(questions), []);
  const wholes = useWholes(groups);
  const [refusing, setRefusing] = useState(atFirst);
  const body = useRef<HTMLElement>(null);
  const [sawEnd, setSawEnd] = useState(groups.length === 1);

  const open = questions.filter(stillOpen);
  const allowed = questions.filter(mayBeAllowed);
  const isLoading = groups.some((group) => !wholes.has(group) && group.some(mayBeAllowed));
  const newcomers = pending.value.filter(({ id }) => !known.has(id)).length;
  // A request that has only just been drawn whole has not been read yet.
  useLayoutEffect(noteNewScene, [wholes.size, refusing]);

  const isAllowing = !refusing && allowed.length > 0;
  const news = [
    newcomers > 0 && w.newcomers(newcomers),
    open.length < questions.length && w.endedMeanwhile(questions.length - open.length),
    isAllowing && allowed.length < open.length && w.notAllowed(open.length - allowed.length),
    isAllowing && (isLoading ? w.loading : !sawEnd && w.scrollFirst),
  ].filter(Boolean);

  function report(taken: Question[], allowing: boolean): void {
    if (taken.length > 0) onSent({ questions: taken, allowing });
  }

  function goBack(): void {
    setRefusing(false);
    body.current?.focus();
  }

  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard needs the focus here to scroll it */}
      <section class="card-body" ref={body} aria-label={w.requests} tabIndex={0} autofocus>
        <ul>
          {groups.map((group) => (
            <Section key={group[0].id} group={group} whole={wholes.get(group)} onOpen={openCard} />
          ))}
        </ul>
        {!isLoading && !sawEnd && <End onSeen={() => setSawEnd(true)} />}
        <MoreBelow text={w.moreBelow} />
      </section>
      <div class="review-dock">
        <div class="review-news" role="status">
          {news.map((line, place) => (
            <p key={place}>{line}</p>
          ))}
        </div>
        {open.length === 0 ? (
          <button type="button" class="button" onClick={() => finish(questions)}>
            {t.close}
          </button>
        ) : refusing ? (
          <Refusing
            open={open}
            onRefuse={(note) => report(refuseAll(open, note), false)}
            onBack={allowed.length > 0 || !atFirst ? goBack : undefined}
          />
        ) : (
          <Allowing
            open={open}
            allowCount={allowed.length}
            blocked={allowed.length === 0 || isLoading || !sawEnd}
            onAllow={() => report(allowAll(allowed), true)}
            onRefusing={() => setRefusing(true)}
          />
        )}
      </div>
    </>
  );
}

/** The view from which several questions are allowed, denied or declined, and then what came of it. */
export function Review(props: Reviewed) {
  const { questions } = props;
  const [sent, setSent] = useState(() => unsentAmong(questions));
  const title = useMemo(
    () =>
      questions.length > 1 && groupsOf(questions).length === 1
        ? t.identical(questions.length)
        : w.selected(questions.length, 0),
    [],
  );

  function takeAllBack(): void {
    batch(() => {
      for (const { id } of sent?.questions ?? []) takeBack(id);
    });
    setSent(undefined);
  }

  return (
    <FullScreen title={title} onClose={close}>
      <div class="review">
        {sent ? (
          <Report {...sent} onTakeBack={takeAllBack} onDone={() => finish(questions)} />
        ) : (
          <Deciding {...props} onSent={setSent} />
        )}
      </div>
    </FullScreen>
  );
}
