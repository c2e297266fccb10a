"""All state, on Redis or Valkey. Each change is one script in lua/, which has one typed function in scripts/."""

import secrets
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Self

from askrelay_core.errors import SetupError, StoreAway, StoreRefused
from askrelay_core.questions.model import Reason
from askrelay_core.settings import Settings
from askrelay_core.store.agents import Agents
from askrelay_core.store.append_only import Rewrite, rewrite_append_only_file
from askrelay_core.store.archive import Archive, ArchiveJob, ObjectKind
from askrelay_core.store.archiving import Segments
from askrelay_core.store.asking import Asking
from askrelay_core.store.audit import Audit
from askrelay_core.store.bodies import Bodies
from askrelay_core.store.callbacks import Callbacks
from askrelay_core.store.chats import Chats
from askrelay_core.store.connection import Connection
from askrelay_core.store.destinations import Destinations
from askrelay_core.store.devices import Devices
from askrelay_core.store.escalations import Escalations
from askrelay_core.store.events import Events
from askrelay_core.store.figures import Figures, read_figures
from askrelay_core.store.files import Files
from askrelay_core.store.grants import Grants
from askrelay_core.store.group_figures import GroupFigures, read_group_figures
from askrelay_core.store.identities import Identities
from askrelay_core.store.inbox import Inbox
from askrelay_core.store.memory import MemoryReading
from askrelay_core.store.messages import Messages
from askrelay_core.store.notices import Notices
from askrelay_core.store.packing import Packing
from askrelay_core.store.people import People
from askrelay_core.store.purging import Purging
from askrelay_core.store.pushes import Pushes
from askrelay_core.store.quiet_hours import QuietTimes
from askrelay_core.store.restoring import Restoring
from askrelay_core.store.scripts import upkeep
from askrelay_core.store.server_info import ServerInfo
from askrelay_core.store.snapshots import Snapshots
from askrelay_core.store.tokens import Tokens

# The newest format that this version reads. A store stays in format 1 until it needs more (lua/lib/format.lua).
FORMAT = 2


@dataclass(frozen=True, slots=True)
class Installation:
    """The id and the signing key that all replicas of one askrelay share."""

    id: str
    signing_key: str


class Store:
    def __init__(self, url: str, settings: Settings) -> None:
        connect = partial(Connection, url, settings.redis_prefix, settings.replicas_to_confirm)
        self._connection = connection = connect()
        # The setting's default is the private store's size, and says nothing about another Redis.
        self._declared_max_bytes = settings.store_max_memory if "store_max_memory" in settings.model_fields_set else 0
        self._retention_ms = round(settings.retention_days * 86_400_000)
        self._audit_retention_ms = round(settings.audit_retention_days * 86_400_000)
        self._installation: Installation | None = None
        self._epoch = ""
        self.archive = Archive(connection, settings.files_url)
        self.objects = self.archive if settings.files_url else None
        self.segments = Segments(connection, self.archive, self._audit_retention_ms)
        self.packing = Packing(connection, self.archive)
        self.archive_jobs: list[ArchiveJob] = [self.segments, self.packing]
        self.files = Files(connection, settings, self.archive)
        self.object_kinds: list[ObjectKind] = [*self.archive_jobs, self.files]
        bodies = Bodies(self.archive)
        self.asking = Asking(connection, settings, bodies, self.files)
        self.inbox = Inbox(connection, bodies)
        self.notices = Notices(connection, settings, bodies, self.files)
        self.messages = Messages(connection, bodies, self.files)
        self.people = People(connection)
        self.escalations = Escalations(connection)
        self.tokens = Tokens(connection, settings)
        self.grants = Grants(connection)
        self.callbacks = Callbacks(connection, bodies, self.messages)
        self.audit = Audit(connection, self.archive, self.segments)
        self.devices = Devices(connection, settings.sign_on_mode)
        self.identities = Identities(connection, settings)
        self.agents = Agents(connection)
        self.destinations = Destinations(connection, settings)
        self.chats = Chats(connection, bodies)
        self.pushes = Pushes(connection)
        self.quiet_hours = QuietTimes(connection)
        self.snapshots = Snapshots(connection, self.audit, self.archive)
        self.restoring = Restoring(connection, self.archive, connect)
        self.events = Events(connection, bodies)
        self.purging = Purging(connection, self.tokens, self.audit, self.files, self.archive, self.object_kinds)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._connection.close()

    @property
    def prepared(self) -> bool:
        return self._installation is not None

    @property
    def installation(self) -> Installation:
        if self._installation is None:
            raise StoreAway
        return self._installation

    @property
    def fault(self) -> str | None:
        """Says why the last attempt to reach the store failed, in words for its operator."""
        return self._connection.fault

    async def prepare(self, *, must_exist: bool = False) -> None:
        """Sets up an empty store. One that was emptied while this process ran gets its old installation back."""
        info = await self.server_info()
        info.refuse_a_cluster(self._connection.names.prefix)
        # If the store refuses scripts, what follows says why.
        with suppress(StoreRefused):
            await self.restoring.wait_for_switch()
        known = self._installation or Installation(secrets.token_hex(4), secrets.token_hex(32))
        try:
            if not (await upkeep.try_info(self._connection)).works:
                self._connection.memory = MemoryReading(info, self._declared_max_bytes)
            reply = await upkeep.prepare(
                self._connection,
                newest_format=FORMAT,
                installation=known.id,
                signing_key=known.signing_key,
                epoch=secrets.token_hex(8),
                must_exist=must_exist,
            )
        except StoreRefused as refused:
            # A store that has served this process is not wrongly set up, and a service must not stop over it.
            if self.prepared:
                raise
            raise info.explain(refused) from None
        if reply.outcome == "empty":
            raise SetupError("There is no askrelay in that store. Check ASKRELAY_REDIS_URL and ASKRELAY_REDIS_PREFIX.")
        if reply.outcome == "forbidden":
            raise SetupError(f"The user in ASKRELAY_REDIS_URL lacks a permission. Add {reply.missing_rule} to its ACL.")
        if reply.outcome == "other_format":
            raise SetupError(
                f"The store is in format {reply.format}, and this askrelay reads formats up to {FORMAT}. "
                "Nothing was changed. Upgrade askrelay."
            )
        self._installation = Installation(reply.installation, reply.signing_key)
        self._epoch = reply.epoch

    async def server_info(self) -> ServerInfo:
        try:
            return await self._connection.info()
        except StoreRefused as refused:
            if self.prepared:
                raise
            remedy = "Add +info to the ACL of its user." if refused.is_forbidden else "askrelay needs it."
            raise SetupError(f"The store refused the command INFO ({refused.reply}). {remedy}") from None

    async def figures(self) -> Figures:
        return await read_figures(self._connection)

    async def group_figures(self) -> dict[str, GroupFigures]:
        return await read_group_figures(self._connection)

    async def rewrite_append_only_file(self) -> Rewrite:
        return await rewrite_append_only_file(self._connection.redis)

    async def sweep(self) -> float | None:
        """Does the work that is due. Returns the seconds until more is due, or None if `prepare` must run first."""
        reply = await upkeep.sweep(
            self._connection,
            epoch=self._epoch,
            retention=self._retention_ms,
            audit_retention=self._audit_retention_ms,
            gateway_gone=Reason.SERVER_STOPPED,
            agent_gone=Reason.NEVER_CAME_BACK,
        )
        if reply.fault:
            self._connection.log_caught("sweep", reply.fault)
        if reply.due_windows:
            await self.quiet_hours.renew(reply.due_windows)
        return None if reply.outcome == "unprepared" else reply.wait_ms / 1000
