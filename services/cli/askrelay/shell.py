"""What `askrelay ask` and `askrelay notify` share: their exit codes, signals and terminal."""

import json
import logging
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

import click

from askrelay_client.api_connection import log
from askrelay_client.outcomes import Error
from askrelay_core.signals import on_stop_signals
from askrelay_core.visible import made_visible

NO, USAGE, UNANSWERED, UNREACHABLE = 1, 2, 3, 4
_USAGE_ERROR_CODES = ("bad_request", "conflict", "invalid", "setup", "too_large")

url_option = click.option("--url", help="The server's address (ASKRELAY_URL).  [default: the local server]")
to_option = click.option("--to", metavar="NAME", help="The person or group.  [default: the token's]")
priority_option = click.option(
    "--priority", metavar="LEVEL", help="low gives no alert, and urgent may pass quiet hours.  [default: normal]"
)
attach_option = click.option(
    "--attach", "attachments", multiple=True, metavar="PATH", help="A file to show with it. Repeat it for each."
)


class _Stopped(BaseException):
    pass


class _Stderr(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tell(record.getMessage())


def tell(message: str) -> None:
    """Prints a message on stderr as one line, since a CI runner could take a second line for a command."""
    with suppress(OSError):
        click.echo(made_visible(" ".join(message.splitlines())), err=True)


def print_result(text: str) -> None:
    """Prints on stdout. A terminal gets control characters made visible, and anything else the exact text.

    The exact text is UTF-8, whatever the locale or the platform's line ending.
    """
    click.echo(made_visible(text.replace("\r\n", "\n")) if sys.stdout.isatty() else text.encode())


@contextmanager
def exit_on_failure(*, as_json: bool = False) -> Iterator[None]:
    """Turns a failure or a signal into its exit code.

    click and Python would exit 1 for both, which here means that the person said no.
    """
    log.handlers, log.propagate = [_Stderr()], False
    log.setLevel(logging.INFO)
    on_stop_signals(_stop)
    try:
        yield
    except _Stopped as stopped:
        _exit_by_signal(stopped.args[0])
    except Exception as failure:
        error = failure if isinstance(failure, Error) else Error(f"{type(failure).__name__}: {failure}", "internal")
        tell(f"Error: {error}" + (f" The question's id is {error.question_id}." if error.question_id else ""))
        if as_json:
            with suppress(OSError):
                print_result(
                    json.dumps({"error": {"code": error.code, "message": str(error)}, "id": error.question_id})
                )
        sys.exit(USAGE if error.code in _USAGE_ERROR_CODES else UNREACHABLE)


def _stop(number: int, _: object) -> None:
    # Ignore further signals. A process group may get a second one, which must not cut short the withdrawal of the
    # question. That takes 3 s at most.
    on_stop_signals(lambda *_: None)
    raise _Stopped(number)


def _exit_by_signal(number: int) -> NoReturn:
    # A shell ends its script only if the command died of the signal, not if it exited with 130.
    if sys.platform != "win32":
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)
    sys.exit(128 + number)
