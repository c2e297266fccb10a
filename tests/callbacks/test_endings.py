"""What a callback is sent, and for which endings."""

import re
from base64 import b64encode

from harness.receiver import PATH_SECRET


async def test_the_command_sets_a_callback_whose_posts_the_library_verifies(server, program, person):
    made = await server.cli("token", "callback", f" {program.name.upper()}", f" {program.receiver.url}\n")
    assert re.fullmatch(r"whsec_\S{44}\n", made.stdout)
    program.receiver.secret = made.stdout.strip()
    question_id = await program.ask("Publicar ✓?", context="long " * 10_000, metadata={"thread": [], "n": 1.5})
    await person.write("questions", question_id, "One moment")
    await person.answer(question_id, "sim ✓")

    [sent] = await program.receiver.gets(question_id)

    [post] = program.receiver.posts
    assert post.event == {"type": "question.ended", "timestamp": sent["settledAt"], "data": sent}
    assert post.headers["Content-Type"] == "application/json"
    await program.until(lambda record: not record.waiting)
    assert (await person.question(question_id))["collectedAt"]
    read = (await program.rest.request("GET", f"questions/{question_id}")).body
    assert sent == read | {"collectedAt": None, "idleSince": sent["idleSince"]}
    assert (sent["answer"], sent["metadata"], sent["truncated"]) == ("sim ✓", {"thread": [], "n": 1.5}, False)
    listed = (await server.cli("token", "list")).stdout
    assert re.search(rf"^{program.name} +http://127.0.0.1:\d+/… +0 +0 +delivered at ", listed, re.MULTILINE)
    assert PATH_SECRET not in listed + made.stderr


async def test_every_way_to_end_is_called_back_once(program, person, connect, raw_store):
    answered, declined, expired, revoked = [await program.ask(timeoutMs=600_000) for _ in range(4)]
    await person.answer(answered, "yes")
    await person.decline(declined)
    raw_store.age(expired, 600)
    await raw_store.sweep()
    cancelled = await program.end()
    agent = await connect(token=program.token)
    await agent.start(question="In a session?")
    left = (await person.card("In a session?"))["id"]
    await agent.end_session()
    await program.store.tokens.revoke(program.name)

    sent = await program.receiver.gets(answered, declined, expired, cancelled, left, revoked)

    assert [each["status"] for each in sent] == ["answered", "declined", "expired", *["cancelled"] * 3]
    assert sent[-1]["reason"] == "The agent's token was revoked."
    assert len({post.message_id for post in program.receiver.posts}) == len(program.receiver.posts) == 6


async def test_a_token_with_no_callback_queues_nothing(program, agent, person, raw_store):
    other = await agent.submit()
    await person.answer(other, "yes")
    own = await program.end()
    await program.receiver.gets(own)
    assert list(program.receiver.taken) == [own]
    assert not raw_store.redis.hexists(raw_store.key("question", other), "callback")


async def test_the_address_is_used_as_typed_and_its_password_is_sent(program):
    path = "/a%2Fb?sig=x%2F%3A%7E&list=[1]"
    url = f"HTTP://me:p%40ss@LocalHost:{program.receiver.port}{path}"
    program.receiver.secret = await program.store.callbacks.set(program.name, url)
    await program.receiver.gets(await program.end())
    [post] = program.receiver.posts
    assert (post.path, post.headers["Authorization"]) == (path, f"Basic {b64encode(b'me:p@ss').decode()}")
