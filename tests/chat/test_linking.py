"""Link codes. Each test runs for Telegram and for Slack."""

from askrelay_core.identity import Person, digest
from harness.waiting import eventually


async def try_code(user, code):
    await eventually(lambda: user.service.listeners)
    return await user.told(lambda: user.write(code))


async def test_a_code_works_once_and_only_in_a_direct_chat_and_the_link_is_announced(scene):
    code, ana, eve = await scene.code(after_ms=60_000), scene.service.user("ana"), scene.service.user("eve")
    [code_key] = scene.redis.keys(scene.raw_store.key("chat:*:code"))
    assert (len(bytes.fromhex(code)), code in code_key, 590 < scene.redis.ttl(code_key) <= 600) == (16, False, True)
    await eventually(lambda: scene.service.listeners)
    await eve.write_in_a_group(f"/start {code}").taken()
    assert await scene.destinations() == []

    sent = ana.write(f"  `{code.upper()}`\n")
    await ana.message("now linked to owner")
    await scene.service.deliver_again(sent).taken()
    assert "wrong, used" in await try_code(eve, code)

    [destination] = await scene.destinations()
    assert (destination.owner, destination.label, destination.after_ms) == ("owner", ana.label, 60_000)
    [added] = scene.trail("destination_added")
    assert (added["via"], added["person"], added["deviceName"]) == (scene.service.NAME, "owner", ana.label)
    [notice], _ = await scene.store.notices.page((await scene.device()).person, 10)
    assert f"account `{ana.label}` was linked to you" in notice.message


async def test_a_code_dies_with_its_device_and_its_person_and_is_for_one_service(scene):
    device = await scene.device()
    await scene.store.people.add("ana")
    other_service = "slack" if scene.service.NAME == "telegram" else "telegram"
    codes = [
        await scene.code(by=device),
        await scene.code("ana"),
        await scene.store.chats.new_code(other_service, "owner"),
    ]
    await scene.store.devices.sign_out(device, device.id)
    await scene.store.people.remove("ana")
    user = scene.service.user("eve")
    assert ["wrong, used" in await try_code(user, code) for code in codes] == [True] * 3
    assert await scene.destinations() == []


async def test_an_account_has_one_link_until_that_is_removed(scene):
    user = await scene.linked()
    user.language = "pt"
    await user.link(await scene.code(hide_text=True))
    assert [destination.hide_text for destination in await scene.destinations()] == [True]

    await scene.store.people.add("ana")
    code = await scene.code("ana")
    await try_code(user, code)
    assert [destination.owner for destination in await scene.destinations()] == ["owner"]
    await scene.unlink()
    await user.link(code)
    assert [destination.owner for destination in await scene.destinations()] == ["ana"]


async def test_an_account_that_is_linked_again_keeps_each_option_that_is_not_given(scene):
    user = await scene.linked(after_ms=60_000, hide_text=True)
    for given, options in [({}, (60_000, True)), ({"after_ms": 0}, (0, True)), ({"hide_text": False}, (0, False))]:
        await user.link(await scene.code(**given))
        assert [(one.after_ms, one.hide_text) for one in await scene.destinations()] == [options]


async def test_a_code_tells_only_its_person_which_account_it_linked(scene):
    code, owner = await scene.code(), Person("owner", "owner", admin=True)
    await scene.linked()
    assert await scene.store.chats.linked_by(digest(code), owner) is None
    user = await scene.service.user("bob").link(code)
    linked = await scene.store.destinations.get(await scene.store.chats.linked_by(digest(code), owner))
    assert linked.label == user.label
    assert await scene.store.chats.linked_by(digest(code), Person("ana", "ana", admin=True)) is None


async def test_a_stranger_cannot_keep_the_bot_talking(scene):
    user, stranger = await scene.linked(), scene.service.user("eve")
    await [stranger.write("hello") for _ in range(15)][-1].taken()
    await eventually(lambda: len(stranger.heard) >= 5)
    await user.told(lambda: user.write("pending"))
    # The count starts again each minute, which may happen half-way.
    assert len(stranger.heard) <= 10
