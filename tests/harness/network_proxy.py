"""The process behind `harness.network.Network`. It reads an order from each line of stdin, and prints a line once done.

It has a process of its own, so that a busy test delays no packet. Relaying costs one read and one write.
"""

import asyncio
import json
import socket
import struct
import sys
from contextlib import suppress
from pathlib import Path

import uvloop

_NETLINK_SOCK_DIAG, _SOCK_DIAG_BY_FAMILY, _NLM_F_REQUEST, _INODE = 4, 20, 1, slice(84, 88)

links = set()
# What each cut blocks, by its number: (the client's pid or None for any, a front's port, "requests" or "replies").
cuts = {}


class End(asyncio.Protocol):
    """One socket of a link. While it is blocked, what it receives is kept back, and so is its closing."""

    def __init__(self, link):
        self.link, self.transport, self.other = link, None, None
        self.is_blocked, self.is_full, self.is_closed, self.kept = True, False, False, []

    def connection_made(self, transport):
        self.transport = transport
        if self is self.link.client:
            self.link.opening = asyncio.create_task(self.link.open())

    def data_received(self, data):
        if self.is_blocked:
            self.kept.append(data)
            self.transport.pause_reading()
        elif not self.other.transport.is_closing():
            self.other.transport.write(data)

    def pause_writing(self):
        self.is_full = True
        self.other.transport.pause_reading()

    def resume_writing(self):
        self.is_full = False
        self.other.catch_up()

    def connection_lost(self, _):
        self.is_closed = True
        self.catch_up()

    def catch_up(self):
        if self.is_blocked:
            return
        while self.kept:
            self.data_received(self.kept.pop(0))
        if self.is_closed:
            self.other.transport.close()
            links.discard(self.link)
        elif not self.other.is_full and not self.transport.is_closing():
            self.transport.resume_reading()


class Link:
    def __init__(self, front, port):
        self.front, self.port, self.pid = front, port, None
        self.client, self.server = End(self), End(self)
        self.client.other, self.server.other = self.server, self.client

    async def open(self):
        try:
            self.socket_name = socket_name(self.client.transport.get_extra_info("peername")[1], self.front)
            await asyncio.get_running_loop().create_connection(lambda: self.server, "127.0.0.1", self.port)
        except (OSError, TypeError):
            return self.abort()
        links.add(self)
        apply_cuts([self])

    def abort(self):
        links.discard(self)
        for end in (self.client, self.server):
            end.is_blocked = True
            if end.transport:
                end.transport.abort()

    def is_blocked(self, direction, rules):
        return (self.pid, self.front, direction) in rules or (None, self.front, direction) in rules


def socket_name(own_port, peer_port):
    """Returns what /proc calls a socket on loopback.

    This asks Linux's sock_diag for that one socket. psutil reads the table of all, which can take seconds.
    """
    loopback = socket.inet_aton("127.0.0.1")
    request = struct.pack("=BBxxi", socket.AF_INET, socket.IPPROTO_TCP, -1)
    request += struct.pack("!HH16s16s4xq", own_port, peer_port, loopback, loopback, -1)
    with socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, _NETLINK_SOCK_DIAG) as kernel:
        kernel.send(struct.pack("=IHH8x", 16 + len(request), _SOCK_DIAG_BY_FAMILY, _NLM_F_REQUEST) + request)
        return f"socket:[{int.from_bytes(kernel.recv(1024)[_INODE], sys.byteorder)}]"


def open_files(pid):
    with suppress(OSError):
        for descriptor in Path(f"/proc/{pid}/fd").iterdir():
            with suppress(OSError):
                yield str(descriptor.readlink())


def apply_cuts(affected):
    rules = set().union(*cuts.values())
    # Every client comes from 127.0.0.1, so only the kernel can say whose a connection is.
    unknown = {link.socket_name: link for link in affected if link.pid is None}
    fronts = {link.front for link in unknown.values()}
    for pid in {pid for pid, front, _ in rules if pid and front in fronts}:
        for name in unknown.keys() & open_files(pid):
            unknown[name].pid = pid
    for link in affected:
        for end, direction in ((link.client, "requests"), (link.server, "replies")):
            end.is_blocked = link.is_blocked(direction, rules)
            end.catch_up()


async def obey(order, *arguments):
    if order == "listen":
        front, port = arguments
        await asyncio.get_running_loop().create_server(lambda: Link(front, port).client, "127.0.0.1", front)
    elif order == "cut":
        number, rules = arguments
        cuts[number] = set(map(tuple, rules))
    else:
        number, resets = arguments
        rules = cuts.pop(number)
        for link in list(links):
            if resets and (link.is_blocked("requests", rules) or link.is_blocked("replies", rules)):
                link.abort()
    apply_cuts(list(links))


async def main():
    while line := await asyncio.to_thread(sys.stdin.readline):
        await obey(*json.loads(line))
        print(flush=True)


if __name__ == "__main__":
    uvloop.run(main())
