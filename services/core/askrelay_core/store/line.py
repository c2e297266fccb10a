"""One open connection to Redis, which sends many commands at once and reads many replies at once.

redis-py finds the server, sets up TLS and signs in. It then reads each reply through several coroutines, and sends
through a task, which cost a tenth of a question's CPU. So a line takes the socket over from there.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Self, cast

import hiredis
from redis import exceptions
from redis.asyncio import ConnectionPool
from redis.asyncio.connection import DefaultParser

# Its own stub admits only a command of one word.
pack = cast(Callable[[tuple[str | int, ...]], bytes], hiredis.pack_command)


class Line(asyncio.Protocol):
    """A reply that is an error is returned like any other. After any exception, close the line."""

    def __init__(self, pool: ConnectionPool, connection: Any) -> None:
        self._pool, self._connection = pool, connection
        self._transport: asyncio.Transport = connection._writer.transport
        self._first_protocol = self._transport.get_protocol()
        self._transport.set_protocol(self)
        self._reader = hiredis.Reader(
            protocolError=exceptions.InvalidResponse, replyError=DefaultParser.parse_error, encoding="utf-8"
        )
        self._replies: list[Any] = []
        self._fault: Exception | None = None
        self._wanted = 0
        self._arrived: asyncio.Future[None] | None = None

    @classmethod
    async def open(cls, pool: ConnectionPool) -> Self:
        try:
            return cls(pool, await pool.get_connection())  # type: ignore[no-untyped-call]
        finally:
            # redis-py signs in with `wait_for`, which on Python 3.11 can swallow a cancel.
            if (task := asyncio.current_task()) and task.cancelling():
                raise asyncio.CancelledError

    async def close(self) -> None:
        with suppress(exceptions.RedisError, OSError):
            await self._connection.disconnect(nowait=True)
        await self._pool.release(self._connection)

    def send(self, *commands: bytes) -> None:
        if self._transport.is_closing():
            raise self._fault or exceptions.ConnectionError("Connection closed by server.")
        self._transport.write(b"".join(commands))

    async def exchange(self, *commands: bytes) -> list[Any]:
        """Sends commands, and returns their replies."""
        self.send(*commands)
        replies = await self.receive(self._connection.socket_timeout, len(commands))
        if not replies:
            raise exceptions.TimeoutError("It did not reply in time.")
        return replies

    async def receive(self, seconds: float, count: int = 1) -> list[Any]:
        """Returns all the replies that have come, once there are `count`. Returns none if that takes too long."""
        if len(self._replies) < count and not self._fault:
            loop = asyncio.get_running_loop()
            self._wanted, self._arrived = count, loop.create_future()
            timer = loop.call_later(seconds, self._wake)
            try:
                await self._arrived
            finally:
                timer.cancel()
        if len(self._replies) < count:
            if self._fault:
                raise self._fault
            return []
        replies, self._replies = self._replies, []
        return replies

    def data_received(self, data: bytes) -> None:
        self._reader.feed(data)
        try:
            while (reply := self._reader.gets()) is not False:
                # The server is still loading its data, or no longer accepts the password.
                if isinstance(reply, exceptions.ConnectionError):
                    raise reply
                self._replies.append(reply)
        except (exceptions.ConnectionError, exceptions.InvalidResponse, UnicodeDecodeError) as error:
            self._fault = error
        if self._fault or len(self._replies) >= self._wanted:
            self._wake()

    def connection_lost(self, exc: Exception | None) -> None:
        self._fault = self._fault or exceptions.ConnectionError(str(exc or "Connection closed by server."))
        self._wake()
        # redis-py waits for this as it closes its pool.
        self._first_protocol.connection_lost(None)

    def _wake(self) -> None:
        if self._arrived and not self._arrived.done():
            self._arrived.set_result(None)
