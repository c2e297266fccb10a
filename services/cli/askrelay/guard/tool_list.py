"""The server's tools, as the guard itself last read them. The host may have listed only some, or none."""

import asyncio
import logging
import math
import time
from contextlib import suppress

from askrelay.guard import messages
from askrelay.guard.exact_json import Json
from askrelay.guard.messages import at
from askrelay.guard.rules import Rules, is_read_only
from askrelay.guard.upstream import Upstream

log = logging.getLogger(__name__)

_LIST_SECONDS = 10
_MOST_PAGES = 1000
_TRIES = 3


class ToolList:
    def __init__(self, upstream: Upstream, rules: Rules) -> None:
        self._upstream, self._rules = upstream, rules
        self._tools: dict[str, Json] = {}
        self._fresh_until = 0.0
        self._changes = 0
        self._reading = asyncio.Lock()
        self._has_warned = False

    def forget(self) -> None:
        """Has the list read again before the next call."""
        self._fresh_until = 0
        self._changes += 1

    async def find(self, call: Json) -> Json | None:
        """Returns the tool that a call's params name, or None if the server does not list it in time."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_LIST_SECONDS), self._reading:
                for _ in range(_TRIES):
                    if time.monotonic() < self._fresh_until or await self._read(call):
                        return self._tools.get(call["name"])
        return None

    async def _read(self, call: Json) -> bool:
        """Reads every page. Returns False if that fails, or if the list changes meanwhile."""
        names = (messages.REVISION, messages.CAPABILITIES, messages.CLIENT)
        meta = {name: value for name in names if (value := at(call, "_meta", name)) is not None}
        params: Json = {"_meta": meta} if meta else {}
        tools: dict[str, Json] = {}
        changes, began, lifetime = self._changes, time.monotonic(), math.inf
        for _ in range(_MOST_PAGES):
            request = {"jsonrpc": "2.0", "id": self._upstream.new_id(), "method": "tools/list", "params": params}
            page = at((await self._upstream.request(request)).message, "result")
            if not isinstance(at(page, "tools"), list) or changes != self._changes:
                return False
            for tool in page["tools"]:
                # Of two tools with one name, the one that writes counts.
                if isinstance(name := at(tool, "name"), str) and (name not in tools or is_read_only(tools[name])):
                    tools[name] = tool
            # On revision 2026-07-28 only a host that subscribes hears of changes, so a list has a lifetime.
            if isinstance(page.get("ttlMs"), int):
                lifetime = min(lifetime, page["ttlMs"] / 1000)
            if not page.get("nextCursor"):
                self._tools, self._fresh_until = tools, began + lifetime
                self._warn_of_typos()
                return True
            params = params | {"cursor": page["nextCursor"]}
        return False

    def _warn_of_typos(self) -> None:
        if not self._has_warned and (unmatched := self._rules.unmatched(self._tools)):
            self._has_warned = True
            log.warning(f"No tool matches {' or '.join(unmatched)}. The tools are {', '.join(self._tools)}.")
