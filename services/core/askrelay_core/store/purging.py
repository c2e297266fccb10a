"""Erases what a token has sent. Each step is safe to repeat, so a purge that was killed can simply be run again."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from askrelay_core import errors
from askrelay_core.clock import rfc3339
from askrelay_core.identity import COMMAND, checked_token_name, name_key
from askrelay_core.store.archive import Archive, ObjectKind
from askrelay_core.store.audit import Audit, new_change_id
from askrelay_core.store.connection import Connection
from askrelay_core.store.files import Files
from askrelay_core.store.rows import encode
from askrelay_core.store.scripts import purging as scripts
from askrelay_core.store.scripts.shared import ActorArguments
from askrelay_core.store.tokens import Tokens

_IDS_AT_ONCE = 100


@dataclass(frozen=True, slots=True)
class PurgePlan:
    """What a purge will erase. It covers every token that has had the name, since the audit trail has only names."""

    name: str
    # On the store's clock. What ends later, as while a person reads the plan, is left alone.
    before: int
    questions: list[str]
    notices: list[str]
    pending: int
    # When today's token of this name was made, if the plan also covers an earlier one's records.
    name_reused_at: int | None


class _Found(NamedTuple):
    ids: list[str]
    oldest: int
    before: int


class Purging:
    def __init__(
        self,
        connection: Connection,
        tokens: Tokens,
        audit: Audit,
        files: Files,
        archive: Archive,
        kinds: Sequence[ObjectKind],
    ) -> None:
        self._connection = connection
        self._tokens = tokens
        self._audit = audit
        self._archive = archive
        self._files = files
        self._kinds = kinds

    async def plan(self, name: str, before: int | None = None) -> PurgePlan:
        """Finds what to erase, and changes nothing. Raises NotFound if no token is known to have had this name."""
        name = checked_token_name(name)
        wanted = name_key(name)
        live = next((record for record in await self._tokens.all() if name_key(record.token.name) == wanted), None)
        ended = await self._find("ended", wanted, before)
        notices = await self._find("notices", wanted, ended.before)
        pending = await self._find("asked", wanted, None)
        if not (live or ended.ids or notices.ids or pending.ids or await self._is_in_the_trail(wanted)):
            raise errors.NotFound(
                f"No token is named {name!r}, and the audit trail has none that was. `askrelay token list` shows them."
            )
        has_earlier = live and (ended.ids or notices.ids) and min(ended.oldest, notices.oldest) < live.created_at
        reused_at = live.created_at if live and has_earlier and live.created_at < ended.before else None
        return PurgePlan(
            live.token.name if live else name, ended.before, ended.ids, notices.ids, len(pending.ids), reused_at
        )

    async def run(self, plan: PurgePlan) -> int:
        """Carries a plan out. Returns the number of questions whose text it erased from the audit trail."""
        await scripts.record_purge(
            self._connection,
            name=plan.name,
            ended_before=rfc3339(plan.before),
            question_count=len(plan.questions),
            notice_count=len(plan.notices),
            change_id=new_change_id(),
            actor=ActorArguments.of(COMMAND),
        )
        await self._erase("question", plan.questions)
        await self._erase("notice", plan.notices)
        await self._files.purge_unattached(plan.name, plan.before)
        await self._erase("message", (await self._find("messages", name_key(plan.name), plan.before)).ids)
        await scripts.announce_purge(self._connection)
        cursor = "0"
        while (cursor := (await scripts.purge_retries(self._connection, cursor=cursor)).cursor) != "0":
            pass
        in_trail = await self._audit.erase_text(plan.name, plan.before)
        await self._tokens.count_usage()
        await self._archive.remove_unreferenced(self._kinds)
        return in_trail

    async def _find(self, index: scripts.Index, wanted: str, before: int | None) -> _Found:
        # A scan may return a record twice.
        ids: dict[str, None] = {}
        cursor, times = "0", []
        while True:
            senders, cursor, before = await scripts.find_purgeable(
                self._connection, index=index, cursor=cursor, before=before
            )
            for sender in senders:
                if name_key(sender.name) == wanted:
                    ids |= dict.fromkeys(sender.ids)
                    times.append(sender.oldest)
            if cursor == "0":
                return _Found(list(ids), min(times, default=before), before)

    async def _is_in_the_trail(self, wanted: str) -> bool:
        async for page in self._audit.pages():
            for record in page:
                name = record["name"] if record["event"].startswith("token_") else record["token"]
                if name and name_key(name) == wanted:
                    return True
        return False

    async def _erase(self, kind: scripts.Kind, ids: list[str]) -> None:
        done = 0
        while done < len(ids):
            batch = encode(ids[done : done + _IDS_AT_ONCE])
            done += (await scripts.purge_records(self._connection, kind=kind, ids=batch)).handled
