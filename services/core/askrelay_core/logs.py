"""Logs go to stderr: readable on a terminal, JSON elsewhere. They carry ids, never text or secrets.

structlog is imported late, since the commands that must start quickly do without it.
"""

import json
import logging
import sys
from contextlib import suppress
from datetime import UTC, datetime


class _Stderr:
    """Writes our own lines directly, as `logging` would triple their cost. A line that cannot be written is dropped."""

    def info(self, line: str) -> None:
        with suppress(OSError, ValueError, AttributeError):
            sys.stderr.write(f"{line}\n")

    warning = error = exception = info


class _LikeStructlog(logging.Formatter):
    """Gives a record of `logging` the form of structlog's lines. Of its `extra` fields, only `cause` is shown."""

    def format(self, record: logging.LogRecord) -> str:
        level = record.levelname.lower()
        timestamp = datetime.fromtimestamp(record.created, UTC).isoformat().replace("+00:00", "Z")
        line = {"cause": record.cause} if hasattr(record, "cause") else {}
        line |= {"event": record.getMessage(), "level": level, "timestamp": timestamp}
        if record.exc_info:
            line["exception"] = self.formatException(record.exc_info)
        if not _on_terminal():
            return json.dumps(line, default=repr)
        from structlog.dev import ConsoleRenderer

        return ConsoleRenderer()(None, level, line)


def configure_standard_logs() -> None:
    """Sets up `logging`, which the libraries, the stdio bridge and the Python client use."""
    handler = logging.StreamHandler()
    handler.setFormatter(_LikeStructlog())
    logging.basicConfig(handlers=[handler], level=logging.WARNING)


def configure_logs() -> None:
    """Sets up structlog too, which would otherwise write to stdout."""
    import structlog

    configure_standard_logs()
    structlog.configure(
        processors=[
            structlog.stdlib.add_log_level,
            structlog.processors.TimeStamper(fmt="iso", utc=True),
            structlog.processors.format_exc_info,
            structlog.dev.ConsoleRenderer() if _on_terminal() else structlog.processors.JSONRenderer(),
        ],
        wrapper_class=structlog.make_filtering_bound_logger(logging.INFO),
        logger_factory=lambda *_: _Stderr(),
        cache_logger_on_first_use=True,
    )


def _on_terminal() -> bool:
    # There is no stderr under `2>&-`.
    return sys.stderr is not None and sys.stderr.isatty()
