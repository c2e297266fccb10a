"""A Socket.IO server that lets go of a browser which does not read. The library's queue has no bound."""

from typing import Any
from weakref import WeakKeyDictionary

import socketio

_MOST_QUEUED = 8 * 1024 * 1024


class BoundedServer(socketio.AsyncServer):  # type: ignore[misc]  # socketio has no types.
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._queued: WeakKeyDictionary[Any, int] = WeakKeyDictionary()

    async def _send_eio_packet(self, eio_sid: str, eio_pkt: Any) -> None:
        socket = self.eio.sockets.get(eio_sid)
        if socket is None or socket.closed:
            return
        # The writer takes the whole queue at once, so this counts all that is in it.
        self._queued[socket] = len(eio_pkt.data) + (0 if socket.queue.empty() else self._queued.get(socket, 0))
        if self._queued[socket] <= _MOST_QUEUED:
            await super()._send_eio_packet(eio_sid, eio_pkt)
        else:
            # Nothing is lost: when the browser connects again, it loads the list.
            await socket.close(wait=False, abort=True)
            await socket.queue.put(None)
