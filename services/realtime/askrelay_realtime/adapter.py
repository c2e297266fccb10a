"""Socket.IO's Redis adapter, on the store's connection.

The stock one loses an emit silently while Redis is away, subscribes again slowly, and tells nobody.
"""

from collections.abc import AsyncIterator
from typing import Any

import socketio

from askrelay_core.store.events import Events


class StoreAdapter(socketio.AsyncRedisManager):  # type: ignore[misc]  # socketio has no types.
    def __init__(self, events: Events) -> None:
        super().__init__()
        self._events = events

    async def _publish(self, data: dict[str, Any]) -> None:
        """Raises StoreAway, so that the feed does not acknowledge what was not published."""
        await self._events.publish_socket_message(self.json.dumps(data))

    async def _listen(self) -> AsyncIterator[str]:
        async for message in self._events.socket_messages():
            if message is None:
                await self.server.emit("resync", ignore_queue=True)
            else:
                yield message
