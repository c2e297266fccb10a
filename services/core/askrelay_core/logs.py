"""Logs go to stderr: readable on a terminal, JSON elsewhere. They carry ids, never text or secrets."""

import logging
import sys

import structlog


def configure_logs() -> None:
    stamp: list[structlog.typing.Processor] = [
        structlog.stdlib.add_log_level,
        structlog.processors.TimeStamper(fmt="iso", utc=True),
        structlog.processors.format_exc_info,
    ]
    renderer = structlog.dev.ConsoleRenderer() if sys.stderr.isatty() else structlog.processors.JSONRenderer()
    handler = logging.StreamHandler()
    handler.setFormatter(structlog.stdlib.ProcessorFormatter(processor=renderer, foreign_pre_chain=stamp))
    logging.basicConfig(handlers=[handler], level=logging.WARNING)
    for package in ("askrelay", "askrelay_core", "askrelay_gateway", "askrelay_push", "askrelay_realtime"):
        logging.getLogger(package).setLevel(logging.INFO)
    structlog.configure(
        processors=[*stamp, structlog.stdlib.ProcessorFormatter.wrap_for_formatter],
        logger_factory=structlog.stdlib.LoggerFactory(),
        cache_logger_on_first_use=True,
    )
