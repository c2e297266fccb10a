"""The realtime service."""

import asyncio

from starlette.types import ASGIApp, Scope

from askrelay_core.errors import AskrelayError
from askrelay_core.http.api import new_api
from askrelay_core.metrics import Gauge
from askrelay_core.settings import Settings
from askrelay_core.store import Store
from askrelay_realtime.admin import admin_routes
from askrelay_realtime.answers import Answers
from askrelay_realtime.bulk import bulk_routes
from askrelay_realtime.callbacks import callback_routes
from askrelay_realtime.chats import chat_routes
from askrelay_realtime.destinations import destination_routes
from askrelay_realtime.devices import device_routes
from askrelay_realtime.feed import run_feed
from askrelay_realtime.files import file_routes
from askrelay_realtime.inbox import inbox_routes
from askrelay_realtime.messages import message_routes
from askrelay_realtime.own_tokens import SetUps, own_token_routes
from askrelay_realtime.polling import polling_routes
from askrelay_realtime.push import push_routes
from askrelay_realtime.quiet_hours import quiet_hours_routes
from askrelay_realtime.refusals import refusal_response
from askrelay_realtime.sessions import Sessions
from askrelay_realtime.sign_on.routes import SignOn
from askrelay_realtime.sockets import Sockets
from askrelay_realtime.static import app_files, with_browser_headers
from askrelay_realtime.team import team_routes
from askrelay_realtime.tokens import token_routes

_OAUTH_PATHS = ("/oauth/", "/.well-known/oauth-")


class Realtime:
    def __init__(self, store: Store, settings: Settings, set_ups: SetUps) -> None:
        self._store = store
        sessions = Sessions(store, settings)
        self._sockets = Sockets(store, settings, sessions)
        self._sign_on = SignOn(store, settings, sessions)
        self._answers = Answers(store, sessions)
        self._answer = with_browser_headers(self._answers)

        api = new_api()
        api.exception_handler(AskrelayError)(refusal_response)
        # The router still names this route, to refuse its other methods.
        api.routes.append(self._answers.route)
        routers = [
            sessions.routes(),
            self._sign_on.routes(),
            quiet_hours_routes(store, sessions),
            destination_routes(store, sessions),
            polling_routes(store, sessions, self._sockets),
            inbox_routes(store, settings, sessions),
            device_routes(store, settings, sessions),
            push_routes(store, settings, sessions),
            team_routes(store, settings, sessions),
            admin_routes(store, settings, sessions),
            token_routes(store, settings, sessions),
            own_token_routes(store, settings, sessions, set_ups),
            bulk_routes(store, sessions),
            file_routes(store, sessions),
            chat_routes(store, sessions),
            callback_routes(store, sessions),
            message_routes(store, sessions),
        ]
        # `include_router` would build each route a second time, while the first request waits.
        api.routes.extend(route for router in routers for route in router.routes)
        self._api = with_browser_headers(api)

        self._oauth = None
        if settings.oauth:
            # It loads the MCP SDK, which this service does not need otherwise.
            from askrelay_realtime.oauth.routes import oauth_api

            self._oauth = with_browser_headers(oauth_api(store, settings, sessions))

        files = new_api()
        files.mount("/", app_files())
        self._files = with_browser_headers(files)

    def app_for(self, scope: Scope) -> ASGIApp | None:
        if scope["path"] in ("/socket.io", "/socket.io/"):
            return self._sockets
        if scope["type"] != "http":
            return None
        if scope["path"].startswith(("/api/", "/auth/")):
            return self._answer if self._answers.takes(scope) else self._api
        if self._oauth and scope["path"].startswith(_OAUTH_PATHS):
            return self._oauth
        return self._files if scope["method"] in ("GET", "HEAD") else None

    async def run(self) -> None:
        async with asyncio.TaskGroup() as jobs:
            jobs.create_task(self._sockets.run())
            jobs.create_task(self._sign_on.run())
            jobs.create_task(run_feed(self._store, self._sockets))

    def gauges(self) -> list[Gauge]:
        return [Gauge("sockets", "Browsers connected to this replica.", self._sockets.count)]

    async def drain(self) -> None:
        """Does nothing, since browsers reconnect to another replica and load the list again."""
