"""`askrelay ask` and the Python client, while their server comes and goes."""

import asyncio
import subprocess
import sys
from pathlib import Path

from askrelay import AsyncClient
from harness.commands import commands
from harness.people import sign_in
from harness.processes import Askrelay, frozen

ROOT = Path(__file__).parents[2]
PUBLIC_URL = "https://ask.invalid"


async def test_ask_waits_for_a_server_to_start_and_through_a_kill_and_a_move_to_another_port(tmp_path, http):
    # With a public URL, nothing is let in without the token.
    server = Askrelay(tmp_path, "serve", "--no-open", public_url=PUBLIC_URL)
    async with commands(server.env) as run:
        asking = await run("ask", "Deploy?")
        await asking.says("not running here")
        async with server:
            await asking.says("Waiting for owner")
            server.kill()
            await asking.says("until the question's deadline")
            await server.start()
            assert await server.terminate() == 0
        async with Askrelay(tmp_path, "serve", "--no-open", public_url=PUBLIC_URL) as moved:
            person = await sign_in(moved, http)
            [card] = await person.questions()
            await person.answer(card["id"], True)
            assert (await asking.ended())[:2] == (0, b"true\n")


async def test_the_local_token_serves_each_name_of_the_local_server_and_is_read_again_when_rotated(tmp_path, http):
    async with Askrelay(tmp_path, "serve", "--no-open", public_url=PUBLIC_URL) as server:
        person = await sign_in(server, http)
        for url in (f"http://127.0.0.1:{server.port}", PUBLIC_URL):
            await AsyncClient(url, data_dir=server.data_dir).notify(url)
        assert len((await person.get("/api/notices"))["notices"]) == 2

        asking = asyncio.create_task(AsyncClient(server.url, data_dir=server.data_dir).ask("Deploy?"))
        card = await person.until((await person.card())["id"], waiting=True)
        await server.cli("token", "rotate", "local")
        await person.answer(card["id"], True)
        assert await asking


async def test_a_wait_outlasts_the_store_and_an_ask_made_meanwhile_is_one_card(start, own_redis, token, http, tmp_path):
    gateway, realtime = await start("gateway", "realtime")
    person, client = await sign_in(realtime, http), AsyncClient(gateway.url, token, data_dir=tmp_path, patience=90)
    before = asyncio.create_task(client.ask("Before?"))
    await person.card("Before?")
    own_redis.kill()
    async with commands(gateway.env) as run:
        meanwhile = await run("ask", "Meanwhile?", "--url", gateway.url, ASKRELAY_TOKEN=token)
        await meanwhile.says("cannot reach its store")
        await own_redis.start()
        await meanwhile.says("Waiting for owner")
        cards = await person.questions()
        assert sorted(card["question"] for card in cards) == ["Before?", "Meanwhile?"]
        for card in cards:
            await person.answer(card["id"], False)
        assert ((await before).value, (await meanwhile.ended()).status) == (False, 1)


async def test_a_signal_ends_ask_although_the_server_is_frozen(own_server):
    async with commands(own_server.env) as run:
        asking = await run("ask", "Deploy?")
        await asking.says("Waiting for owner")
        with frozen(own_server.pid):
            asking.process.terminate()
            ended = await asking.ended()
    assert ended.status == -15
    assert "could not be withdrawn" in ended.stderr


async def test_ctrl_c_in_a_python_program_withdraws_its_question(own_server, http):
    person = await sign_in(own_server, http)
    program = "import askrelay\ntry: askrelay.Client().ask('Deploy?')\nexcept KeyboardInterrupt: print('stopped')"
    program = f"import signal; signal.signal(2, signal.default_int_handler)\n{program}"
    async with commands(own_server.env) as run:
        asking = await run("-c", program, program=sys.executable)
        card = await person.card()
        asking.process.send_signal(2)
        assert await asking.ended() == (0, b"stopped\n", "")
    assert (await person.question(card["id"]))["status"] == "cancelled"


async def test_ask_needs_no_module_that_windows_lacks(own_server):
    program = """
import sys
import asyncio, filelock, subprocess
sys.modules.update(dict.fromkeys(["fcntl", "grp", "pty", "pwd", "rattler", "resource", "termios", "uvloop"]))
# Selenium brings trio, which httpcore would then import, and which looks for the real Windows.
sys.modules["trio"] = None
import signal
del signal.SIGHUP
import anyio._backends._asyncio, askrelay.commands.ask
from askrelay.main import main
# Only now, since the libraries would look for the real thing.
sys.platform = "win32"
class msvcrt:
    LK_NBLCK = 2
    def locking(*_):
        raise PermissionError("The server holds the lock.")
sys.modules["msvcrt"] = msvcrt
main(["ask", "Deploy?", "--timeout", "1s"])
"""
    async with commands(own_server.env) as run:
        ended = await (await run("-c", program, program=sys.executable)).ended()
    assert ended.status == 3, ended.stderr


def test_a_type_checker_sees_the_client(tmp_path):
    (tmp_path / "user.py").write_text("""
import askrelay

async def main() -> None:
    reveal_type(askrelay.Client().ask("Deploy?", timeout=60).note)
    reveal_type(await askrelay.AsyncClient().submit("Deploy?"))
    askrelay.Client().ask("Deploy?", type="maybe")
    askrelay.Clint()
""")
    command = [sys.executable, "-m", "mypy", "--platform", "win32", "--cache-dir", tmp_path, tmp_path / "user.py"]
    report = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    found = [line.partition("user.py:")[2] for line in report.splitlines() if ": error" in line or "Revealed" in line]
    expected = ["str | None", '"str"', 'Argument "type"', 'no attribute "Clint"']
    assert len(found) == len(expected), report
    for line, words in zip(found, expected, strict=True):
        assert words in line.replace("builtins.", ""), report
