"""A proxy that sends each request to the next of its replicas, and can break WebSockets as real proxies do."""

import asyncio
import itertools
from contextlib import suppress

from harness.processes import free_port


class Balancer:
    """`websockets` is "pass", "refuse", "hang", "close", or "strip" and the name of a header."""

    def __init__(self, replicas, websockets="pass"):
        self.port, self.websockets = free_port(), websockets
        self.url, self.store_url = f"http://localhost:{self.port}", replicas[0].store_url
        # Each request's method and address, with the port of the replica whose turn it was.
        self.requests = []
        self._ports = itertools.cycle(replica.port for replica in replicas)
        self._connections = set()

    async def __aenter__(self):
        await self.open()
        return self

    async def __aexit__(self, *_):
        await self.close()

    async def open(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", self.port)

    async def close(self):
        """Stops listening and cuts every connection, as a network failure would."""
        self._server.close()
        for connection in self._connections:
            connection.transport.abort()

    async def _serve(self, reader, writer):
        self._connections.add(writer)
        with suppress(OSError, asyncio.IncompleteReadError):
            await self._forward((await reader.readuntil(b"\r\n\r\n")).decode().splitlines()[:-1], reader, writer)
        self._connections.discard(writer)
        writer.close()

    async def _forward(self, head, reader, writer):
        port = next(self._ports)
        self.requests.append((head[0].rpartition(" ")[0], port))
        treatment = self.websockets if "upgrade: websocket" in map(str.lower, head) else "strip connection"
        if treatment == "refuse":
            writer.write(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")
        elif treatment == "hang":
            await reader.read()
        elif treatment != "close":
            if treatment != "pass":
                dropped = ("connection:", f"{treatment.removeprefix('strip ')}:")
                # With one request to a connection, no two in a row reach the same replica.
                head = [*(line for line in head if not line.lower().startswith(dropped)), "Connection: close"]
            from_replica, to_replica = await asyncio.open_connection("127.0.0.1", port)
            to_replica.write("\r\n".join([*head, "", ""]).encode())
            await asyncio.gather(pump(reader, to_replica), pump(from_replica, writer))


async def pump(source, sink):
    with suppress(OSError):
        # On uvloop, a write to a connection that has closed raises RuntimeError.
        while (data := await source.read(65_536)) and not sink.is_closing():
            sink.write(data)
            await sink.drain()
    sink.close()
