"""The server that `askrelay stdio` starts: shared, restarted, replaced by a newer one, and opening one tab."""

import asyncio
import json
import os
import shutil
import signal
import socket
import stat
import time
from contextlib import AsyncExitStack
from pathlib import Path

import psutil
import pytest

import askrelay_core
from harness.agents import LEGACY, MODERN, WireAgent, texts
from harness.people import Person, sign_in
from harness.processes import free_port, frozen
from harness.stdio import ASKUSERQUESTION, Laptop, StdioHost
from harness.waiting import eventually


@pytest.fixture
async def laptop(tmp_path):
    async with Laptop(tmp_path) as laptop:
        yield laptop


@pytest.fixture
def browser(tmp_path):
    """A browser that is noisy, stays open, and notes each link in `browser.opened`."""
    program = tmp_path / "browser"
    program.write_text('#!/bin/sh\necho "$1" >> "$0.opened"\necho Opening\nexec sleep 20\n')
    program.chmod(0o755)
    program.with_suffix(".opened").touch()
    return program


def tabs(browser):
    return browser.with_suffix(".opened").read_text().split()


def starts(laptop):
    return laptop.output.count(" is running. ")


async def come_back(laptop, *, after):
    async def is_back():
        return (running := laptop.running) and running.pid != after and await laptop.is_ready()

    await eventually(is_back, timeout=90)


async def test_five_hosts_share_one_server_and_ten_questions_open_one_tab(laptop, browser, http):
    async with AsyncExitStack() as stack:
        five = [StdioHost(laptop, BROWSER=browser) for _ in range(5)]
        hosts = await asyncio.gather(*map(stack.enter_async_context, five))
        await asyncio.gather(*(host.tools() for host in hosts))
        await eventually(laptop.is_ready, timeout=90)
        assert tabs(browser) == []
        ids = await asyncio.gather(*(host.submit() for host in hosts * 2))

        [link] = await eventually(lambda: tabs(browser), timeout=60)
        address, _, fragment = link.partition("/#code=")
        code, _, question_id = fragment.partition("&q=")
        assert (address, question_id in ids) == (laptop.url, True)
        reply = await Person(address, http).request("POST", "/api/session", {"code": code})
        person = Person(address, http, reply.headers["Set-Cookie"].partition(";")[0])
        async with person.socket() as feed:
            ids += await asyncio.gather(*(host.submit() for host in hosts * 2))
            await feed.next("question", id=ids[-1])
            await asyncio.gather(*(host.close_stdin() for host in hosts[1:]))
            # Until its next look finds the inbox open, the server takes the first tab to be still on its way.
            await eventually((laptop.data_dir / "inbox.open").exists)
        assert (len(tabs(browser)), len(await person.questions())) == (1, 20)

        last = await hosts[0].submit("With the inbox closed")
        await eventually(lambda: len(tabs(browser)) == 2, timeout=60)
        assert tabs(browser)[1].endswith(last)
    assert (starts(laptop), await laptop.is_ready()) == (1, True)
    assert "#code=" not in laptop.output + "".join(host.stderr for host in hosts)
    assert (await laptop.cli("stop")).stdout == "askrelay has stopped.\n"


async def test_an_inbox_that_reconnects_after_a_restart_gets_no_second_tab(laptop, http):
    async def claim(token):
        async with http.post(f"{laptop.url}/local/tab", headers={"Authorization": f"Bearer {token}"}) as response:
            return (await response.json()).get("open", response.status)

    await laptop.start()
    person, token = await sign_in(laptop, http), (laptop.data_dir / "local.token").read_text().strip()
    assert await claim("some-other-token") == 401
    async with person.socket():
        await eventually((laptop.data_dir / "inbox.open").exists)
        await laptop.terminate()
    await laptop.start()
    claiming = asyncio.create_task(claim(token))
    await person.questions()
    async with person.socket():
        assert await claiming is False


@pytest.mark.parametrize("flags", [[], ["-no-open"]], ids=["no display", "no-open"])
async def test_with_no_browser_the_plain_address_goes_to_stderr(laptop, browser, flags):
    display = {"BROWSER": browser} if flags else {}
    async with StdioHost(laptop, *flags, command=[ASKUSERQUESTION], **display) as host:
        low_id = await host.submit(priority="Low")
        question_id = await host.submit()
        await eventually(lambda: f"{laptop.url}/#/q/{question_id}" in host.stderr)
    assert low_id not in host.stderr
    assert ("`askrelay pair` once" in host.stderr, "#code=" in host.stderr, tabs(browser)) == (True, False, [])


async def test_the_server_keeps_nothing_of_the_host_that_started_it(laptop, tmp_path):
    project = tmp_path / "project"
    project.mkdir()
    (project / "click.py").write_text("raise SystemExit('the project shadows a library')")
    quirks = {"PORT": free_port(), "VAPID_PRIVATE_KEY": "the project's", "OPENAI_API_KEY": "the host's"}
    dead_proxy = dict.fromkeys(("http_proxy", "ALL_PROXY"), f"http://127.0.0.1:{free_port()}")
    async with StdioHost(laptop, cwd=project, no_proxy="", NO_PROXY="", **quirks, **dead_proxy) as host:
        assert laptop.running is None, "initialize is answered before there is a server"
        await host.submit()
        server = psutil.Process(laptop.running.pid)
        assert (laptop.running.port, server.cwd(), quirks.keys() & server.environ().keys()) == (laptop.port, "/", set())
        assert server not in psutil.Process(host.process.pid).children(recursive=True)
        assert os.getsid(server.pid) != os.getsid(host.process.pid)

    assert stat.S_IMODE(laptop.log.stat().st_mode) == 0o600
    with laptop.log.open("a") as log:
        log.write("noise\n" * 400_000)
    await eventually(lambda: laptop.log.stat().st_size < 10_000)
    assert laptop.log.with_suffix(".log.1").stat().st_size == 1_000_000


@pytest.mark.parametrize(("revision", "number"), [(LEGACY, signal.SIGTERM), (MODERN, signal.SIGKILL)])
async def test_held_calls_ride_out_a_restart_with_one_card_each(laptop, http, revision, number):
    async with StdioHost(laptop, "--hold", "200", revision=revision) as host:
        await host.submit("kept")
        person = await sign_in(laptop, http)
        answered, cancelled = host.start(question="answered", progress=1, urgency=1), host.start(question="cancelled")
        approval = host.start("permission_prompt", tool_name="Bash", input={"command": "ls"})
        cards = await asyncio.gather(*map(person.card, ("answered", "cancelled", "Allow Bash?")))
        first = laptop.running.pid
        os.kill(first, number)
        await eventually(lambda: "Waiting for askrelay's server" in host.stderr)
        host.cancel(cancelled)
        await come_back(laptop, after=first)

        await person.until(cards[1]["id"], status="cancelled")
        await person.answer(cards[0]["id"], "A")
        answer, remark = texts((await answered)["result"])
        assert (answer, "`urgency`" in remark) == ("A", True)
        # A server that stops in good order ends its approvals. One that is killed cannot.
        await person.answer(cards[2]["id"], {"behavior": "allow"})
        [text] = texts((await approval)["result"])
        assert json.loads(text)["behavior"] == ("deny" if number == signal.SIGTERM else "allow")
        assert [card["question"] for card in await person.questions()] == ["kept"]
        assert len(await person.questions("settled")) == 3


async def test_a_stop_stands_for_a_wait_and_an_outage_does_not_stretch_its_hold(laptop, http):
    async with StdioHost(laptop, "--hold", "5") as host:
        await host.submit("kept")
        person = await sign_in(laptop, http)
        began, call = time.monotonic(), host.start(question="Q")
        card = await person.card("Q")
        await laptop.cli("stop")
        outcome = await call.outcome()
        # Hosts' limits are 10 s past their holds.
        assert time.monotonic() - began < 5 + 10
        assert (outcome["status"], outcome["id"], laptop.running) == ("pending", card["id"], None)

        await host.submit("A new question starts it")
        with frozen(laptop.running.pid):
            began = time.monotonic()
            assert (await host.outcome("wait_for_answer", id=card["id"]))["status"] == "pending"
            assert time.monotonic() - began < 5 + 10
        await person.answer(card["id"], "A")
        assert (await host.outcome("wait_for_answer", id=card["id"]))["answer"] == "A"

        await laptop.cli("stop")
        assert (await host.close_stdin(), laptop.running) == (0, None)


async def test_a_public_url_outlasts_a_reboot_and_hosts_go_on_working(laptop, http):
    laptop.command += ["--public-url", "https://ask.example.com"]
    await laptop.start()
    laptop.kill()
    os.kill(laptop.store_pid, signal.SIGKILL)

    # As a desktop host starts it, with none of the shell's PATH.
    async with StdioHost(laptop, PATH="/nonexistent") as host:
        await host.submit()
    assert laptop.running.public_url == "https://ask.example.com"
    assert (await WireAgent(laptop, http).request("tools/list")).response.status == 401


async def test_a_newer_version_replaces_the_server_once_and_loses_no_question(laptop, http, tmp_path):
    newer = tmp_path / "newer"
    core = shutil.copytree(Path(askrelay_core.__file__).parent, newer / "askrelay_core")
    (core / "__init__.py").write_text('__version__ = "10.0.0"\n')

    async with StdioHost(laptop, "--hold", "200", "--host", "127.0.0.1") as old:
        await old.submit("kept")
        person, call = await sign_in(laptop, http), old.start(question="held")
        card = await person.card("held")
        async with StdioHost(laptop, PYTHONPATH=newer) as new:
            await new.submit("from the newer")
            replacement = laptop.running
            assert (replacement.version, replacement.host) == ("10.0.0", "127.0.0.1")
            for variables in ({}, {"PYTHONPATH": newer}):
                async with StdioHost(laptop, **variables) as another:
                    await another.submit()
            await person.answer(card["id"], "A")
            assert (await call.outcome())["answer"] == "A"
    assert (laptop.running, starts(laptop), len(await person.questions())) == (replacement, 2, 4)

    await laptop.cli("stop")
    await laptop.start()
    async with StdioHost(laptop, PYTHONPATH=newer) as new:
        await new.submit()
    assert (laptop.running.pid, "askrelay stop" in new.stderr) == (laptop.pid, True), "a terminal's server is left"


async def test_a_taken_port_is_named_gets_no_token_and_can_be_mended_in_place(laptop):
    await laptop.start()
    laptop.kill()
    settings = laptop.data_dir / "askrelay.env"
    with socket.create_server(("127.0.0.1", laptop.port)) as squatter:
        async with StdioHost(laptop) as host:
            refused = await host.call(question="Q")
            assert refused["isError"]
            assert f"Port {laptop.port} is taken" in texts(refused)[0]
            assert f"PORT= in {settings}" in texts(refused)[0]
            [denial] = texts(await host.call("permission_prompt", tool_name="Bash", input={}))
            assert json.loads(denial)["behavior"] == "deny"

            settings.write_text(f"PORT={free_port()}\n")
            await host.submit()
        squatter.setblocking(False)
        with pytest.raises(BlockingIOError):
            squatter.accept()


async def test_a_bad_settings_file_is_named_to_the_host(laptop):
    (laptop.data_dir / "askrelay.env").write_text("ASKRELAY_PUBLIC_URL=ask.example.com\n")
    async with StdioHost(laptop) as host:
        assert "ASKRELAY_PUBLIC_URL" in (await host.request("tools/list"))["error"]["message"]
    assert "ASKRELAY_PUBLIC_URL" in host.stderr


@pytest.mark.parametrize("damage", [lambda text: text.encode("utf-16"), lambda text: f"{text}# mine".encode()])
async def test_a_damaged_local_token_is_named_never_shown_and_replaced_at_the_next_start(laptop, damage):
    file = laptop.data_dir / "local.token"
    # The call has to outlast two commands and a restart.
    async with StdioHost(laptop, "--hold", "120") as host:
        await host.submit()
        secret = file.read_text()
        file.write_bytes(damage(secret))
        call = host.start(question="Q", wait=False)
        await eventually(lambda: "local.token is missing, damaged" in host.stderr)
        assert "FAULT  token" in (await laptop.cli("doctor", check=False)).stdout
        await laptop.cli("stop")
        assert (await call.outcome())["status"] == "pending"
    assert secret.strip() not in host.stderr + file.read_text()


async def test_a_data_folder_that_cannot_be_used_denies_and_does_not_keep_the_bridge_from_ending(laptop):
    (laptop.data_dir / "serve.json").mkdir()
    async with StdioHost(laptop) as host:
        [denial] = texts(await host.call("permission_prompt", tool_name="Bash", input={}))
        assert (json.loads(denial)["behavior"], "serve.json" in denial) == ("deny", True)
        host.process.terminate()
        assert await asyncio.wait_for(host.process.wait(), 30) == 0
    (laptop.data_dir / "serve.json").rmdir()
