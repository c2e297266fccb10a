"""Puts together all the steps that connect one host to this installation."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from askrelay.connect import claude_code
from askrelay.connect.hosts import HOSTS, Host
from askrelay.connect.steps import Step
from askrelay.connect.transports import (
    StdioTransport,
    Transport,
    address,
    is_deployed,
    may_be_another_installation,
    over_http,
    over_stdio,
)
from askrelay_client.addresses import is_on_this_machine
from askrelay_core.errors import Invalid
from askrelay_core.settings import Settings

RULE = """\
When a decision is mine, a requirement is unclear or a step is hard to undo, ask with askrelay's ask_user or ask_human.
While its status is `pending`, call wait_for_answer and do not guess; only `answered` is an answer."""

_FOLLOW_UP_HOLDS = (
    "With these hooks the terminal waits up to 2 minutes for a follow-up after each turn. To have it wait in the "
    "background, and for 8 hours, install askrelay where Claude Code runs, and run this again there with --url."
)
_CONTROL_OR_NOT_UTF8 = r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]"


def set_up(host: Host, settings: Settings, *, builtin_question: bool, follow_up: bool) -> list[Step]:
    has_hooks = host is HOSTS["claude-code"]
    if builtin_question and not has_hooks:
        raise Invalid("--builtin-question is for claude-code alone.")
    if follow_up and not has_hooks:
        raise Invalid("--follow-up is for claude-code alone.")
    transport = over_http(settings) if is_deployed(settings) and host.speaks_http else over_stdio(settings)
    _check(host, transport)
    steps = host.steps(transport)
    if has_hooks:
        # Under compose or in a cluster this program's path is a container's, which the host cannot run.
        data_dir = None if settings.redis_url else settings.data_dir
        steps.append(
            claude_code.add_hooks(over_http(settings), data_dir, builtin_question=builtin_question, follow_up=follow_up)
        )
    steps.append(rule_step(host))
    if follow_up and settings.redis_url:
        steps.append(Step(_FOLLOW_UP_HOLDS, ""))
    return steps + [Step(caution, "") for caution in _cautions(transport, settings, has_hooks=has_hooks)]


def rule_step(host: Host) -> Step:
    return Step(f"So that the agent asks, add this to {host.rules}:", RULE)


def _check(host: Host, transport: Transport) -> None:
    """Raises Invalid if the host would not read the token or a path exactly as it is written."""
    if host.expands and (found := re.search(host.expands, transport.token)):
        raise Invalid(
            f"{host.title} would expand the {found[0][0]} in this token. "
            "Set ASKRELAY_TOKEN to one that `askrelay token create NAME` prints."
        )
    for path in transport.words if isinstance(transport, StdioTransport) else []:
        if found := re.search("|".join(filter(None, [host.expands, _CONTROL_OR_NOT_UTF8])), path):
            raise Invalid(
                f"{host.title} would misread {found[0]!r} in the path {path!r}. "
                "Use a folder without it, or connect over HTTP with --url."
            )


def _cautions(transport: Transport, settings: Settings, *, has_hooks: bool) -> Iterator[str]:
    server = address(settings)
    if settings.url and not settings.token and may_be_another_installation(settings):
        yield (
            "This carries this machine's `local` token. If that address is another askrelay, run "
            "`askrelay token create NAME` there, and run this again with the result in ASKRELAY_TOKEN."
        )
    if isinstance(transport, StdioTransport) and settings.redis_url:
        yield (
            "The command's path is this machine's. If the host runs on another, install askrelay there "
            f"and run this again there, with --url {server} and the token in ASKRELAY_TOKEN."
        )
    if has_hooks and settings.redis_url:
        yield (
            "These hooks send your prompts and the model's replies to the server, which does not keep them, and a "
            "card that you answer in the terminal stays until the turn ends. To avoid both, install askrelay where "
            f"Claude Code runs, and run this again there, with --url {server} and the token in ASKRELAY_TOKEN."
        )
    elif has_hooks and not is_on_this_machine(server):
        yield "Some hooks run this machine's askrelay. If Claude Code runs on another, run this again there."
    program = transport.words[0] if isinstance(transport, StdioTransport) else sys.executable if has_hooks else ""
    if {"archive-v0", ".cache", "Caches"} & set(Path(program).parts):
        yield (
            "This askrelay runs from a cache, as under uvx, and the path breaks when that is cleared. "
            "Install it with `uv tool install` or `pipx install`, and run this again."
        )
