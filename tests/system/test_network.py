"""The harness's network, on which the tests of partitions rest."""

import asyncio
import sys
from types import SimpleNamespace

import pytest

from harness.network import THIS_PROCESS, Client, Network
from harness.processes import free_port


@pytest.fixture
async def link():
    """A connection through the network. `near` and `far` are the reader and the writer of each end."""
    accepted, server = asyncio.Queue(), type("Server", (), {"port": free_port(), "pid": sys.maxsize})()
    async with await asyncio.start_server(lambda *end: accepted.put_nowait(end), "127.0.0.1", server.port):
        with Network() as network:
            near = await asyncio.open_connection("127.0.0.1", network.front(server).port)
            far = await accepted.get()
            yield SimpleNamespace(cut=network.cut, server=server, near=near, far=far)
            near[1].close()
            far[1].close()


async def is_silent(end):
    try:
        await asyncio.wait_for(end[0].read(1), 0.2)
    except TimeoutError:
        return True
    return False


async def test_a_cut_holds_back_bytes_and_the_close_in_one_direction_until_it_heals(link):
    with link.cut([THIS_PROCESS], [link.server], one_way=True):
        link.far[1].write(b"back")
        assert await link.near[0].readexactly(4) == b"back"
        link.near[1].write(b"late")
        link.near[1].close()
        assert await is_silent(link.far)
    assert await link.far[0].read() == b"late"


async def test_a_cut_that_resets_loses_what_was_sent_and_spares_other_clients(link):
    with link.cut([Client(sys.maxsize - 1)], [link.server], resets=True):
        link.near[1].write(b"kept")
        assert await link.far[0].readexactly(4) == b"kept"
    with link.cut([THIS_PROCESS], [link.server], resets=True):
        link.near[1].write(b"lost")
        link.far[1].write(b"lost")
        assert await asyncio.gather(is_silent(link.near), is_silent(link.far)) == [True, True]
    assert await link.far[0].read() == b""
