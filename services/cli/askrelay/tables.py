"""Formats the output of the `list` commands."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import click

from askrelay_core import views
from askrelay_core.clock import rfc3339

Last = TypeVar("Last", views.LastPush, views.LastCallback)


def echo_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        click.echo("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def format_minute(ms: int) -> str:
    return f"{rfc3339(ms)[:16]}Z"


def format_last_result(last: Last | None, cause: Callable[[Last], str]) -> str:
    """Says how the last try to send went. `cause` gives the words for a failure."""
    if last is None:
        return "nothing sent yet"
    at = f"{last['at'][:16]}Z"
    return f"delivered at {at}" if last["result"] == "delivered" else f"failed at {at} ({cause(last)})"
