"""A host's tool calls, with what goes on around each: its progress, its files, its tab and its withdrawal."""

import asyncio
import itertools
from collections.abc import Callable, Coroutine
from typing import Any

from askrelay.stdio import tab
from askrelay.stdio.attaching import Attaching, HostRoots
from askrelay.stdio.call import BridgedCall
from askrelay.stdio.gateway_session import GatewaySession
from askrelay.stdio.messages import Json
from askrelay.stdio.options import BridgeOptions
from askrelay.stdio.originals import Originals
from askrelay.stdio.settings import BridgeSettings
from askrelay_core.errors import Invalid
from askrelay_core.identity import OWNER, name_key
from askrelay_core.questions.attachments import file_id_in
from askrelay_core.questions.validate import read_file_id
from askrelay_gateway.holding.hold_policy import HoldPolicy
from askrelay_gateway.tools.definitions import read_attachment

_PROGRESS_SECONDS = 15

Progress = Callable[[int], None]


class ToolCalls:
    def __init__(
        self,
        gateway: GatewaySession,
        originals: Originals,
        settings: BridgeSettings,
        options: BridgeOptions,
        client: str,
    ) -> None:
        self._gateway = gateway
        self._originals = originals
        self._settings = settings
        self._options = options
        self._client = client
        self._calls: set[BridgedCall] = set()
        self._tabs: set[asyncio.Task[None]] = set()
        self.withdrawals: set[asyncio.Task[None]] = set()
        self.has_asked = False

    @property
    def waiting(self) -> int:
        return sum(call.is_waiting for call in self._calls)

    async def call(self, tool: str, arguments: Json, progress: Progress | None, host_roots: HostRoots) -> Json:
        policy = HoldPolicy(self._options.hold, self._settings.hold_seconds, self._client, progress is not None)
        attaching = Attaching(tool, arguments)
        call = BridgedCall(
            self._gateway,
            tool,
            arguments,
            attaching,
            policy,
            lambda question_id: self._on_asked(question_id, arguments),
        )
        self._calls.add(call)
        sending_progress = asyncio.create_task(_send_progress(progress))
        try:
            with attaching:
                await attaching.open(self._settings.data_dir, host_roots)
                result = await call.result()
            # A program that holds to the deadline takes all of a result's text for its content.
            wants_path = tool == read_attachment.TOOL.name and not (policy.until_deadline or result.get("isError"))
            if wants_path and (file_id := file_id_in(read_file_id(arguments))):
                return await self._originals.with_path(file_id, result)
            return result
        except Invalid as error:
            return call.refused(error)
        except asyncio.CancelledError:
            _start_task(self.withdrawals, call.withdraw())
            raise
        finally:
            sending_progress.cancel()
            self._calls.discard(call)

    def _on_asked(self, question_id: str | None, arguments: Json) -> None:
        self.has_asked = True
        if not self._settings.url and name_key(str(arguments.get("to") or OWNER)) == OWNER:
            _start_task(self._tabs, tab.show(self._settings, question_id, open_browser=self._options.open_browser))


async def _send_progress(progress: Progress | None) -> None:
    """Sends progress on the bridge's own clock, so that a host that times out on silence waits through a restart."""
    if progress:
        for count in itertools.count(1):
            progress(count)
            await asyncio.sleep(_PROGRESS_SECONDS)


def _start_task(tasks: set[asyncio.Task[None]], work: Coroutine[Any, Any, None]) -> None:
    task = asyncio.create_task(work)
    tasks.add(task)
    task.add_done_callback(tasks.discard)
