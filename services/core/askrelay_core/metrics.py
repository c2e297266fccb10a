"""/metrics. No label holds an agent's text, a person's name or an id."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from fastapi import FastAPI, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, PROCESS_COLLECTOR, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric

from askrelay_core.errors import StoreError
from askrelay_core.http.api import new_api
from askrelay_core.store import Store
from askrelay_core.store.destinations import ChannelFigures
from askrelay_core.store.figures import Figures
from askrelay_core.store.group_figures import GroupFigures

_STORE_SECONDS = 2


@dataclass(frozen=True, slots=True)
class Gauge:
    """A metric that describes this process, and not the store."""

    name: str
    meaning: str
    value: float


@dataclass(frozen=True, slots=True)
class _Scrape:
    metrics: list[Metric]

    def collect(self) -> list[Metric]:
        return self.metrics


def metrics_api(store: Store, gauges: Callable[[], Iterable[Gauge]]) -> FastAPI:
    api = new_api()

    @api.get("/metrics")
    async def scrape() -> Response:
        # While the store is down its figures are left out: a zero would read as nothing pending.
        figures, groups = None, None
        with suppress(StoreError, TimeoutError):
            async with asyncio.timeout(_STORE_SECONDS):
                figures = await store.figures()
                groups = await store.group_figures()
        up = Gauge("store_up", "Whether this process reached the store for this scrape.", figures is not None)
        metrics = [
            *map(_gauge, [up, *gauges()]),
            *(_of_store(figures) if figures else []),
            *(_of_groups(groups) if groups else []),
            *(await _of_archive(store, is_store_up=figures is not None)),
            *PROCESS_COLLECTOR.collect(),
        ]
        return Response(generate_latest(_Scrape(metrics)), media_type=CONTENT_TYPE_PLAIN_0_0_4)

    return api


def _of_store(figures: Figures) -> Iterator[Metric]:
    gauges = [
        Gauge("questions_pending", "Questions that have not ended.", figures.pending),
        Gauge("oldest_pending_seconds", "Age of the oldest pending question.", figures.oldest_pending_seconds),
        Gauge("push_backlog", "Devices owed a push, plus events that no worker has handled.", figures.push_backlog),
        Gauge("store_used_bytes", "Redis's used_memory.", figures.used_bytes),
        Gauge("store_reserved_bytes", "What the endings of pending questions will add.", figures.reserved_bytes),
        Gauge("store_max_bytes", "Redis's maxmemory, or 0 if it has none.", figures.max_bytes),
    ]
    yield from map(_gauge, gauges)
    unsafe = GaugeMetricFamily("askrelay_store_unsafe", "Whether a setting of Redis can lose data.", labels=["setting"])
    for requirement, is_met in figures.requirements.items():
        if is_met is not None:
            unsafe.add_metric([requirement.setting], not is_met)
    yield unsafe
    yield _counter("questions_settled", "Questions that have ended.", "status", figures.settled)
    yield _counter("push", "Attempts to send a push to a browser.", "result", figures.pushes)
    if figures.channels:
        yield from _of_channels(figures.channels)
    if figures.callbacks or any(figures.callback_results.values()):
        yield from _of_callbacks(figures)
    yield HistogramMetricFamily(
        "askrelay_time_to_answer_seconds",
        "From a question being asked to its answer.",
        buckets=_buckets(figures.answered_within, figures.settled["answered"]),
        sum_value=figures.answer_seconds,
    )


def _of_groups(groups: dict[str, GroupFigures]) -> list[Metric]:
    pending = GaugeMetricFamily(
        "askrelay_group_questions_pending", "Questions that have not ended, by recipient.", labels=["group"]
    )
    times = HistogramMetricFamily(
        "askrelay_group_time_to_answer_seconds",
        "From a question being asked to its answer, by recipient.",
        labels=["group"],
    )
    for label, group in groups.items():
        pending.add_metric([label], group.pending)
        times.add_metric([label], _buckets(group.answered_within, group.answered), group.answer_seconds)
    return [pending, times]


def _buckets(within: dict[int, int], total: int) -> list[tuple[str, int]]:
    return [*((str(float(bound)), count) for bound, count in within.items()), ("+Inf", total)]


def _of_channels(channels: list[ChannelFigures]) -> Iterator[Metric]:
    def gauge(name: str, meaning: str) -> GaugeMetricFamily:
        return GaugeMetricFamily(f"askrelay_{name}", meaning, labels=["channel"])

    destinations = gauge("destinations", "Destinations that are not browsers.")
    failing = gauge("destinations_failing", "Destinations whose last try failed.")
    backlog = gauge("channel_backlog", "Destinations that are due, and that no worker has taken.")
    sends = CounterMetricFamily("askrelay_channel_sends", "Attempts to send to them.", labels=["channel", "result"])
    for channel in channels:
        destinations.add_metric([channel.name], channel.destinations)
        failing.add_metric([channel.name], channel.failing)
        backlog.add_metric([channel.name], channel.backlog)
        for result, count in channel.sends.items():
            sends.add_metric([channel.name, result], count)
    yield from (destinations, failing, backlog, sends)


def _of_callbacks(figures: Figures) -> Iterator[Metric]:
    callbacks = figures.callbacks
    overdue_ms = max((each.overdue_ms for each in callbacks if each.waiting), default=0)
    gauges = [
        Gauge("callbacks_waiting", "Endings that have yet to be posted.", sum(each.waiting for each in callbacks)),
        Gauge("callbacks_failed", "Endings whose tries have run out.", sum(each.failed for each in callbacks)),
        Gauge("callbacks_failing", "Receivers whose last try failed.", sum(each.is_failing for each in callbacks)),
        Gauge("callbacks_overdue_seconds", "For how long an ending has waited for a worker.", overdue_ms / 1000),
    ]
    yield from map(_gauge, gauges)
    yield _counter(
        "callback_results", "Tries to post an ending, and endings erased first.", "result", figures.callback_results
    )


async def _of_archive(store: Store, *, is_store_up: bool) -> list[Metric]:
    """Returns nothing for an installation that has no object store."""
    if not (store.objects or store.archive.faults):
        return []
    up = Gauge("object_store_up", "Whether this process can use the object store.", not store.archive.faults)
    waiting = GaugeMetricFamily("askrelay_archive_waiting", "Records that wait to be archived.", labels=["kind"])
    oldest = GaugeMetricFamily("askrelay_archive_oldest_waiting_seconds", "Age of the oldest.", labels=["kind"])
    with suppress(StoreError, TimeoutError):
        for job in store.archive_jobs if is_store_up else []:
            backlog = await asyncio.wait_for(job.backlog(), _STORE_SECONDS)
            waiting.add_metric([job.kind], backlog.size)
            oldest.add_metric([job.kind], backlog.oldest_seconds)
    return [_gauge(up), waiting, oldest]


def _gauge(gauge: Gauge) -> Metric:
    return GaugeMetricFamily(f"askrelay_{gauge.name}", gauge.meaning, value=gauge.value)


def _counter(name: str, meaning: str, label: str, counts: dict[str, int]) -> Metric:
    counter = CounterMetricFamily(f"askrelay_{name}", meaning, labels=[label])
    for value, count in counts.items():
        counter.add_metric([value], count)
    return counter
