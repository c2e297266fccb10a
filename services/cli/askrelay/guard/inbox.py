"""The guard's way to askrelay. As the bridge does, it starts the local server if that is not running."""

import asyncio
from typing import Any

from askrelay.guard.exact_json import Json
from askrelay.guard.options import GuardOptions
from askrelay.stdio import tab
from askrelay.stdio.servers import LocalServer, ServerAway
from askrelay.stdio.settings import load_bridge_settings
from askrelay_client.api_connection import ApiConnection
from askrelay_client.outcomes import Error, Refused, Unreachable
from askrelay_core.errors import AskrelayError


class Inbox:
    def __init__(self, options: GuardOptions) -> None:
        self._settings = load_bridge_settings(options.data_dir, options.url)
        self._local = None if self._settings.url else LocalServer(self._settings, None)
        self._open_browser = options.open_browser
        self._tabs: set[asyncio.Task[None]] = set()

    @property
    def configured_hold(self) -> float | None:
        return self._settings.hold_seconds

    def connect(self, agent: str) -> ApiConnection:
        return ApiConnection(self._settings, agent)

    async def request(self, api: ApiConnection, method: str, path: str, **options: Any) -> Json:
        """Tries a request once. Raises Refused or Unreachable."""
        # A card is withdrawn as the guard exits, which is no time to start a server.
        if self._local and method != "DELETE":
            try:
                await self._local.find(start=method == "POST")
            except ServerAway as away:
                raise Unreachable(f"askrelay cannot be reached: {away}.") from None
            except (AskrelayError, OSError) as error:
                raise (Refused if method == "POST" else Unreachable)(str(error)) from None
        try:
            return await api.request(method, path, patience=0, **options)
        except Error as error:
            # Once closed, the connection looks for the server again, which may come back on another port.
            await api.__aexit__()
            if error.code == "over_limit" and method == "GET":
                raise Unreachable(str(error)) from None
            raise

    def show(self, question_id: str) -> None:
        """Opens a tab at a new card, if the server is on this machine and no inbox is open."""
        if self._local:
            showing = asyncio.create_task(tab.show(self._settings, question_id, open_browser=self._open_browser))
            self._tabs.add(showing)
            showing.add_done_callback(self._tabs.discard)
