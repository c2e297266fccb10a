"""The metrics that come from the store. They are kept with the data, so a restart changes none of them."""

from dataclasses import dataclass
from itertools import accumulate
from typing import get_args

from askrelay_core.questions.model import Status
from askrelay_core.store.callbacks import CallbackRecord, read_callbacks
from askrelay_core.store.connection import Connection
from askrelay_core.store.destinations import ChannelFigures, read_channel_figures
from askrelay_core.store.pushes import PUSH_GROUP, PushResult
from askrelay_core.store.rows import ANSWER_BUCKET_SECONDS, as_dict
from askrelay_core.store.scripts import upkeep as scripts
from askrelay_core.store.server_info import Requirement
from askrelay_core.views import CallbackResult


@dataclass(frozen=True, slots=True)
class Figures:
    pending: int
    oldest_pending_seconds: float
    push_backlog: int
    used_bytes: int
    # What the endings of the pending questions will add.
    reserved_bytes: int
    max_bytes: int
    settled: dict[str, int]
    pushes: dict[str, int]
    channels: list[ChannelFigures]
    callbacks: list[CallbackRecord]
    # The tries with each result, and as `erased` the endings that retention or a purge took while they waited.
    callback_results: dict[str, int]
    # How many answers came within each bound of ANSWER_BUCKET_SECONDS, and the total time that all answers took.
    answered_within: dict[int, int]
    answer_seconds: float
    requirements: dict[Requirement, bool | None]

    @property
    def refuses_asks(self) -> bool:
        """The same rule as in lua/lib/admission.lua."""
        return 0 < 0.8 * self.max_bytes <= self.used_bytes + self.reserved_bytes


async def read_figures(connection: Connection) -> Figures:
    metrics = await scripts.read_metrics(connection, push_group=PUSH_GROUP)
    totals = {name: int(count) for name, count in as_dict(metrics.totals).items()}
    buckets = [totals.get(f"bucket:{bound}", 0) for bound in ANSWER_BUCKET_SECONDS]
    return Figures(
        metrics.pending,
        metrics.oldest_pending_ms / 1000,
        metrics.push_backlog,
        metrics.used_bytes,
        metrics.reserved_bytes,
        metrics.max_bytes,
        settled={status: totals.get(status, 0) for status in get_args(Status) if status != "pending"},
        pushes={result: totals.get(f"push:{result}", 0) for result in get_args(PushResult)},
        channels=await read_channel_figures(connection),
        callbacks=await read_callbacks(connection),
        callback_results={name: totals.get(f"callback:{name}", 0) for name in (*get_args(CallbackResult), "erased")},
        answered_within=dict(zip(ANSWER_BUCKET_SECONDS, accumulate(buckets), strict=True)),
        answer_seconds=totals.get("answerTime", 0) / 1000,
        requirements=(await connection.info()).requirements,
    )
