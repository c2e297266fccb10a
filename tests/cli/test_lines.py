"""JSON-RPC lines on a pipe."""

import asyncio
import os

import pytest

from askrelay.stdio.lines import LineWriter, decode, encode, read_lines


async def test_lines_of_any_size_arrive_whole_and_in_order_although_nobody_read_while_they_were_sent():
    messages = [{"text": "é\n\u2028" * size} for size in (0, 500_000, 1)]
    source, sink = os.pipe()
    with os.fdopen(source, "rb") as reader, os.fdopen(sink, "wb") as file:
        writer = LineWriter(file)
        for message in messages:
            writer.send(message)

        async def close():
            await writer.drain()
            file.close()

        closing = asyncio.create_task(close())
        assert [decode(line) async for line in read_lines(reader)] == messages
        await closing


async def test_a_writer_says_that_its_reader_has_gone_and_drops_the_rest():
    source, sink = os.pipe()
    os.close(source)
    with os.fdopen(sink, "wb", buffering=0) as file:
        writer = LineWriter(file)
        writer.write(b"one")
        writer.write(b"two")
        await writer.drain()
        assert isinstance(await writer.broken, BrokenPipeError)


@pytest.mark.parametrize("text", ["half \ud83d", "\\\ud83d", "😀", "\0\r\n"])
def test_any_text_survives(text):
    assert decode(b"\xef\xbb\xbf" + encode([text]) + b"\r\n") == [text]


@pytest.mark.parametrize(
    ("line", "cause"), [(b"\xff", "Expecting value"), (b"[" * 100_000, "nested too deeply")], ids=["bytes", "deep"]
)
def test_a_line_that_is_no_json_raises(line, cause):
    with pytest.raises(ValueError, match=cause):
        decode(line)
