"""Alerts from `askrelay serve` to a real ntfy server and a real mail server, both on loopback."""

import asyncio
import email
import email.policy
import json
from contextlib import asynccontextmanager

from harness.agents import WireAgent
from harness.processes import Askrelay, free_port
from harness.waiting import eventually
from slow.programs import Daemon, answers, run, tool, with_tools

PASSWORD, TOPIC, TOKEN = "hunter2secret", "topic-s3cr3t", "a-token-for-the-tests"
WORDS = "Ship <b>ação</b> to [prod](x) @everyone?\r\nBcc: eve@mail.test " + "日本語🚀" * 1000
SHOWN = "Ship <b>ação</b> to [prod](x) @everyone? Bcc: eve@mail.test 日本語🚀"


@asynccontextmanager
async def running(folder, command, health):
    daemon = Daemon(command, folder, with_tools(), lambda: answers(health))
    try:
        yield await daemon.start()
    finally:
        daemon.kill()


def ntfy(folder, port):
    """Runs a server on which only `ana` may publish."""
    folder.mkdir()
    config = folder / "server.yml"
    settings = [f"listen-http: 127.0.0.1:{port}", f"auth-file: {folder}/users.db", "auth-default-access: read-only"]
    settings.append("keepalive-interval: 1h")
    config.write_text("\n".join(settings))
    (folder / "users.db").touch()
    run(tool("ntfy"), "user", "-c", config, "add", "--role=admin", "ana", env=with_tools(NTFY_PASSWORD=PASSWORD))
    return running(folder, [tool("ntfy"), "serve", "-c", config], f"http://127.0.0.1:{port}/v1/health")


async def next_event(subscription):
    async with asyncio.timeout(30):
        return json.loads(await subscription.content.readline())


@asynccontextmanager
async def showing_last_results(server):
    try:
        yield
    except Exception as error:
        error.add_note((await server.cli("channel", "list", check=False)).stdout)
        raise


def mailpit(folder, smtp_port, web_port):
    folder.mkdir()
    (folder / "users").write_text(f"ana:{PASSWORD}\n")
    command = [tool("mailpit"), "--smtp", f"127.0.0.1:{smtp_port}", "--listen", f"127.0.0.1:{web_port}"]
    command += ["--smtp-auth-file", folder / "users", "--smtp-auth-allow-insecure", "--database", folder / "mail.db"]
    command += ["--disable-version-check", "--smtp-disable-rdns"]
    return running(folder, command, f"http://127.0.0.1:{web_port}/readyz")


async def test_a_question_reaches_ntfy_and_mail_as_text_and_a_wrong_password_is_named(tmp_path, http):
    ntfy_port, smtp_port, web_port = free_port(), free_port(), free_port()
    topic = f"ntfy://ana:{PASSWORD}@127.0.0.1:{ntfy_port}/{TOPIC}"
    mailbox = f"mailto://ana:{PASSWORD}@127.0.0.1:{smtp_port}?from=askrelay@mail.test&to=ana@mail.test"

    async def get(url):
        async with http.get(url) as reply:
            return await reply.read() if reply.ok else None

    async with (
        ntfy(tmp_path / "ntfy", ntfy_port),
        mailpit(tmp_path / "mailpit", smtp_port, web_port),
        Askrelay(tmp_path, "serve", "--no-open", public_url="https://ask.test", bootstrap_token=TOKEN) as server,
        showing_last_results(server),
        # One subscription, and no polling: ntfy now and then answers a publisher with 403 if an anonymous request
        # from the same address overlaps its own.
        http.get(f"http://127.0.0.1:{ntfy_port}/{TOPIC}/json") as subscription,
    ):
        assert (await next_event(subscription))["event"] == "open"
        for url in (topic, mailbox):
            await server.cli("channel", "add", url)
        agent = await WireAgent(server, http, "?agent=ci", token=TOKEN).connect()
        link = f"https://ask.test/#/q/{await agent.submit(WORDS, priority='urgent')}"

        pushed = await next_event(subscription)
        assert (pushed["title"], pushed["priority"], pushed["click"]) == ("Urgent: ci asks", 5, link)
        assert pushed["message"].startswith(SHOWN)
        assert pushed["message"].endswith(f"…\n\n{link}")
        assert not {"icon", "attachment", "content_type", "actions"} & set(pushed)

        raw = await eventually(lambda: get(f"http://127.0.0.1:{web_port}/api/v1/message/latest/raw"))
        mail = email.message_from_bytes(raw, policy=email.policy.default)
        assert (mail["Subject"], mail["To"], mail["Bcc"]) == ("Urgent: ci asks", "ana@mail.test", None)
        assert (mail.get_content_type(), mail.get_content().split()) == ("text/plain", pushed["message"].split())

        for url, words in ((topic, "401 Unauthorized"), (mailbox, "535 the mail server refused the login")):
            added = await server.cli("channel", "add", url.replace(PASSWORD, f"{PASSWORD}x"), "--json")
            assert words in (await server.cli("channel", "test", json.loads(added.stdout)["id"], check=False)).stderr

        told = server.output + (await server.cli("channel", "list")).stdout + (await server.cli("audit")).stdout
        assert (PASSWORD in told, TOPIC in told) == (False, False)
