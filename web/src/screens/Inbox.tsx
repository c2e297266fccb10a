import { Bot, CheckCheck, CloudOff, SearchX } from "lucide";
import { leaderOf, leaders } from "../bulk/grouping";
import { InboxRow, ReviewAll, ReviewIfAny, SelectButton, Selecting } from "../bulk/lazy";
import { selected } from "../bulk/state";
import { RowList } from "../cards/RowList";
import { t } from "../i18n";
import { formatMoment } from "../i18n/time";
import { connection, syncCount } from "../state/connection";
import { EVERYTHING, isNarrowed, narrowing, pending, pendingCount, queue } from "../state/inbox";
import { narrow } from "../state/opening";
import { receipts } from "../state/receipts";
import { route } from "../state/route";
import { hasList, leftOut, savedAt } from "../state/snapshot";
import { Blank, Loading } from "../ui/Blank";
import { Callout } from "../ui/Callout";
import { Dialog } from "../ui/Dialog";
import { SearchField } from "../ui/SearchField";
import { AgentFilter } from "./AgentFilter";
import { Agents } from "./Agents";
import { Detail } from "./Detail";
import { PushInvite } from "./PushInvite";
import { Receipts } from "./Receipts";
import { Welcome } from "./Welcome";

/** Says that the list is a saved one, and what it lacks. */
function Saved({ at }: { at: string }) {
  const partial = pending.value.filter(({ truncated }) => truncated).length;
  return (
    <Callout icon={CloudOff} title={t.savedTitle}>
      {t.savedBody(formatMoment(at))} {partial > 0 && t.savedInPart(partial)}{" "}
      {leftOut.value > 0 && t.savedWithout(leftOut.value)}
    </Callout>
  );
}

/** What follows the rows: why there are none, and the way back from a search or a filter. */
function ListEnd() {
  const { text } = narrowing.value;
  const isEmpty = queue.value.length === 0;
  const hidden = pendingCount.value - queue.value.length;
  return (
    <>
      <div role="status">
        {isEmpty && text.trim() ? (
          <Blank icon={SearchX} title={t.noMatchTitle} body={t.noMatchBody} />
        ) : (
          isEmpty &&
          syncCount.value > 0 && (
            <Blank icon={CheckCheck} title={hidden > 0 ? t.nothingFromAgent : t.allClear} />
          )
        )}
      </div>
      {isNarrowed.value && (
        <div class="more">
          <button type="button" class="button small" onClick={() => narrow(EVERYTHING)}>
            {t.showAll(hidden)}
          </button>
        </div>
      )}
    </>
  );
}

function Queue() {
  const { text } = narrowing.value;
  const List = selected.value ? Selecting : RowList;
  return (
    <section class="list" aria-label={t.sections.inbox}>
      <div class="list-head">
        <h2>{t.sections.inbox}</h2>
        {(pendingCount.value > 1 || text !== "") && (
          <SearchField label={t.searchInbox} text={text} onText={(text) => narrow({ text })} />
        )}
        <AgentFilter />
        <SelectButton />
        <Dialog title={t.agents} icon={Bot}>
          <Agents />
        </Dialog>
      </div>
      <Receipts />
      <List
        questions={leaders.value}
        section="inbox"
        openId={leaderOf(route.value.id)}
        Item={InboxRow}
      >
        <ListEnd />
      </List>
      {savedAt.value ? <Saved at={savedAt.value} /> : !selected.value && <PushInvite />}
    </section>
  );
}

function Questions() {
  const { id } = route.value;
  const hasRows = pendingCount.value > 0 || receipts.value.length > 0;
  if (!id && !hasList.value) return <Loading failing={connection.value !== "connecting"} />;
  if (!id && !hasRows && !isNarrowed.value && leftOut.value === 0) {
    if (!savedAt.value) return <Welcome />;
    return (
      <Blank
        icon={CloudOff}
        title={t.savedTitle}
        body={t.savedEmpty(formatMoment(savedAt.value))}
      />
    );
  }
  return (
    <div class="split" data-open={id !== null}>
      <Queue />
      <div class="detail">
        {id && <ReviewAll id={id} />}
        {id && <Detail key={id} id={id} />}
      </div>
    </div>
  );
}

export const Inbox = () => (
  <>
    <Questions />
    <ReviewIfAny />
  </>
);
