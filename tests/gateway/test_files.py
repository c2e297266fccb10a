"""Files, from the upload to the card, the model and the sweep."""

import asyncio
import base64
import io
import json

import pytest
from PIL import Image

from askrelay_core import limits
from askrelay_core.errors import Invalid, OverShare
from askrelay_core.files.pictures import MODEL_BYTES
from askrelay_core.identity import SAMPLE_TOKEN, Agent
from harness.files import PLACE, download, noise, photo, try_upload, upload
from harness.rest import RestAgent
from harness.waiting import eventually


@pytest.fixture
def rest(server, http):
    return RestAgent(server, http)


async def pieces(*data):
    for piece in data:
        yield piece


async def stored_parts(raw_store):
    async with raw_store.store() as store:
        await store.archive.empty_trash(at_once=True)
        return {each.name.partition("/")[2].partition(".")[0] for each in await store.archive.list("files/")}


@pytest.mark.parametrize("size", [0, 1, limits.FILE_PART_BYTES, 2 * limits.FILE_PART_BYTES + 1])
async def test_a_file_reaches_the_card_whole(rest, person, size):
    data = b"\0" + noise(size - 1) if size else b""
    file = await upload(rest, data, "dump.bin")
    question = await rest.ask(question="Right?", attachments=[file["id"]])

    assert (file["name"], file["size"]) == ("dump.bin", size)
    assert question["attachments"] == (await person.card())["attachments"] == [file]
    assert (await download(person, file)).body == (await download(rest, file)).body == data


async def test_a_plain_question_says_nothing_of_files(rest, person):
    question = await rest.ask(question="Q", attachments=[])
    assert not {"attachments", "answerAttachments"} & (await person.answer(question["id"], "A")).body.keys()


async def test_a_search_finds_a_files_name(rest, person):
    await rest.ask(question="Other")
    question = await rest.ask(question="Q", attachments=["data:;name=invoice.txt,x"])
    assert [each["id"] for each in (await person.get("/api/questions?q=invoice"))["questions"]] == [question["id"]]


async def test_a_notice_has_files(agent, person):
    await agent.call("notify_human", message="Done", attachments="data:text/plain;name=log.txt,All%20green")
    [[file]] = [notice["attachments"] for notice in (await person.get("/api/notices"))["notices"]]
    assert (file["name"], (await download(person, file)).body) == ("log.txt", b"All green")


async def test_a_pasted_photo_reaches_the_model_small_upright_and_without_its_place(agent, rest, person):
    question_id = await agent.submit("What do you see?")
    file = await upload(person, photo(size=(2000, 500)), "IMG_1.jpg")
    assert (await person.answer(question_id, " ", attachments=[file["id"]])).status == 200

    result = await agent.call("wait_for_answer", id=question_id)
    first, remark = (block["text"] for block in result["content"])
    assert first.startswith("[no text]")
    assert all(part in remark for part in (file["id"], "IMG_1.jpg", "read_attachment"))
    assert remark in result["structuredContent"]["message"]
    assert result["structuredContent"]["answerAttachments"] == [file]

    shown = await agent.call("read_attachment", id=file["id"])
    assert "structuredContent" not in shown
    data = base64.b64decode(shown["content"][1]["data"])
    image = Image.open(io.BytesIO(data))
    assert len(data) <= MODEL_BYTES
    assert 3.9 * image.width < image.height <= 1568
    assert PLACE not in (await download(rest, file)).body


async def test_a_program_on_hold_deadline_gets_no_further_block(connect, person):
    call = await (await connect("?hold=deadline")).start(question="Q")
    await person.answer((await person.card())["id"], "A", attachments=["data:,more"])
    result = await call.result()
    assert result["content"] == [{"type": "text", "text": "A"}]
    assert len(result["structuredContent"]["answerAttachments"]) == 1


@pytest.mark.parametrize(
    ("data", "first", "last"),
    [
        ("né\n".encode("utf-16"), "né\n", "né\n"),
        (b"line\n" * 20_000, "line\n", "[cut]"),
        (b"%PDF-1.7", '"f" (application/pdf', "/v1/files/"),
        (photo("PNG")[:-2000], "The image", "is damaged"),
    ],
    ids=["utf-16", "long", "pdf", "damaged"],
)
async def test_the_model_gets_text_as_text_and_is_told_where_the_rest_is(agent, rest, data, first, last):
    blocks = (await agent.call("read_attachment", fileId=(await upload(rest, data, "f"))["id"].upper()))["content"]
    assert blocks[0]["text"].startswith(first)
    assert last in blocks[-1]["text"]
    assert len(json.dumps(blocks)) < 70_000


async def test_an_approval_takes_no_files(agent, person):
    call = await agent.start("permission_prompt", tool_name="Bash", input={"command": "ls"})
    card = await person.card()
    refused = await person.answer(card["id"], {"behavior": "allow"}, attachments=["data:,x"])
    assert (refused.status, refused.body["error"]["cause"]) == (422, "takes_no_files")
    await person.decline(card["id"])
    assert len((await call.result())["content"]) == 1


@pytest.mark.parametrize(
    "retry", [{"json": {"key": "k"}}, {"headers": {"Idempotency-Key": "k"}}], ids=["key", "header"]
)
async def test_a_retry_with_its_files_uploaded_again_is_the_same_question(rest, retry):
    async def ask(*contents):
        body = {"question": "Q", "attachments": [(await upload(rest, data))["id"] for data in contents]}
        return await rest.request("POST", "questions", body | retry.get("json", {}), retry.get("headers"))

    first, again = await ask(b"one"), await ask(b"one")
    assert (again.body["id"], again.body["attachments"]) == (first.body["id"], first.body["attachments"])
    assert [(await ask(*contents)).status for contents in ([b"two"], [], [b"one", b"two"])] == [409] * 3


async def test_an_answer_sent_again_keeps_its_first_files(agent, person):
    question_id = await agent.submit()
    first, again = [await person.answer(question_id, "A", answerId="a", attachments=["data:,x"]) for _ in range(2)]
    assert (again.status, again.body["answerAttachments"]) == (200, first.body["answerAttachments"])


async def test_only_its_uploader_attaches_or_reads_a_loose_file(rest, person):
    theirs, ours = await upload(person, b"theirs"), await upload(rest, b"ours")
    assert [(await download(*each)).status for each in ((person, theirs), (rest, theirs), (person, ours))] == [
        200,
        404,
        404,
    ]
    assert (await rest.request("POST", "questions", {"question": "Q", "attachments": [theirs["id"]]})).status == 422
    question = await rest.ask(question="Q", attachments=[ours["id"]])
    assert (await person.answer(question["id"], "A", attachments=[ours["id"]])).body["error"]["cause"] == "unknown_file"


async def test_files_follow_a_hand_over(rest, person):
    ana, bo = await person.add("ana"), await person.add("bo")
    file = await upload(rest, b"plan")
    question = await rest.ask(question="Q", to="ana", attachments=[file["id"]])
    assert [(await download(each, file)).status for each in (ana, bo)] == [200, 404]
    await ana.hand_over(question["id"], "bo")
    assert [(await download(each, file)).status for each in (ana, bo)] == [404, 200]


@pytest.mark.parametrize(
    "page", [b"<svg xmlns='http://www.w3.org/2000/svg' onload='x()'/>", b"<html><script>x()</script>"]
)
async def test_a_page_is_served_as_inert_text_and_its_name_stays_text(rest, person, page):
    name = '../a"\r\nSet-Cookie: x=1;\u202egnp.é.html'
    file = (await try_upload(rest, page, name, {"Content-Type": "text/html"})).body
    await rest.ask(question="Q", attachments=[file])
    assert (file["type"], file["name"]) == ("text/plain", 'a" Set-Cookie: x=1;gnp.é.html')
    for who in (person, rest):
        headers = (await download(who, file)).headers
        assert headers["Content-Type"] == "text/plain; charset=utf-8"
        assert headers["Content-Security-Policy"].startswith("sandbox; default-src 'none'")
        assert headers["X-Content-Type-Options"] == "nosniff"
        assert headers["Content-Disposition"].startswith('attachment; filename="a_ Set-Cookie_ x_1_gnp._.html"; ')


async def test_a_file_over_the_limit_is_refused_before_it_is_sent(server):
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    writer.write(b"POST /v1/files HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n" % (limits.FILE_BYTES + 1))
    reply = await reader.readuntil(b"}}")
    writer.close()
    assert reply.startswith(b"HTTP/1.1 413")
    assert b"25 MB" in reply


async def test_an_upload_that_breaks_off_leaves_nothing(server, raw_store):
    _, writer = await asyncio.open_connection("127.0.0.1", server.port)
    writer.write(b"POST /v1/files HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2000000\r\n\r\n" + b"x" * 600_000)
    [file_id] = await eventually(lambda: raw_store.redis.zrange(raw_store.key("uploads"), 0, -1))

    async def is_begun():
        return file_id in await stored_parts(raw_store)

    await eventually(is_begun)
    async with raw_store.store() as store:
        await store.archive.remove_unreferenced(store.object_kinds)
    assert await is_begun()
    writer.close()
    await eventually(lambda: not raw_store.redis.exists(raw_store.key("quota")))
    assert not await is_begun()


async def test_a_file_goes_with_its_last_question_and_a_loose_one_after_a_day(rest, person, raw_store):
    shared, loose = await upload(rest, b"shared"), await upload(rest, b"loose")
    questions = [await rest.ask(question="Q", attachments=[shared["id"]]) for _ in range(2)]
    lifetime = raw_store.redis.zscore(raw_store.key("uploads"), loose["id"]) / 1000 - raw_store.redis.time()[0]
    assert lifetime == pytest.approx(86_400, abs=600)
    raw_store.redis.zadd(raw_store.key("uploads"), {loose["id"]: 0})

    for question, status in zip(questions, (200, 404), strict=True):
        await person.decline(question["id"])
        raw_store.age(question["id"], 31 * 86_400)
        await raw_store.sweep()
        assert [(await download(rest, file)).status for file in (shared, loose)] == [status, 404]
    assert not {shared["id"], loose["id"]} & await stored_parts(raw_store)


async def test_the_trail_names_files_until_a_purge_erases_them(server, http, person, raw_store):
    bot = RestAgent(server, http, (await person.admin("POST", "tokens", {"name": "filer"}))["token"])
    asked, loose, answered = await upload(bot, b"a", "=a.txt"), await upload(bot, b"b"), await upload(person, b"c")
    question = await bot.ask(question="Q", attachments=[asked["id"]])
    await person.decline(question["id"], attachments=[answered["id"]])
    [entry] = [entry for entry in await person.audit() if entry["event"] == "declined"]
    assert entry["details"] == {"attachments": [asked], "answerAttachments": [answered]}

    async with raw_store.store() as store:
        await store.prepare()
        await store.purging.run(await store.purging.plan("filer"))
    assert [(await download(bot, file)).status for file in (asked, loose, answered)] == [404] * 3
    assert not {asked["id"], loose["id"], answered["id"]} & await stored_parts(raw_store)
    assert "a.txt" not in json.dumps(await person.audit())


async def test_an_archived_question_keeps_its_lists_of_files(rest, person, raw_store):
    files = [f"data:;name={'n' * 100}{number},x" for number in range(limits.FILES)]
    question = await rest.ask(question="Short", attachments=files)
    answered = (await person.answer(question["id"], "long " * 2000, attachments=files)).body
    await rest.request("GET", f"questions/{question['id']}")
    raw_store.age(question["id"], 3600)
    async with raw_store.store() as store:
        while raw_store.redis.hexists(raw_store.key("question", question["id"]), "body"):
            await store.packing.step(0)
    [listed] = await person.questions("settled")
    assert all(listed[name] == answered[name] for name in ("question", "attachments", "answerAttachments"))


async def test_a_token_and_a_person_each_have_a_quota(server, raw_store):
    async with raw_store.store(max_file_bytes_per_token="200kb") as store:
        for owner in (await store.tokens.authenticate(None, None), (await store.people.all())[0].person):
            await store.files.upload(owner, "a", 100_000, pieces(b"x" * 100_000))
            await store.files.upload(owner, "b", 1, pieces(b"x"))
            with pytest.raises(OverShare, match="ASKRELAY_MAX_FILE_BYTES_PER_TOKEN"):
                await store.files.upload(owner, "c", 1, pieces(b"x"))


async def test_with_no_object_store_the_refusal_names_the_setting(raw_store):
    async with raw_store.store(files_url="") as store:
        with pytest.raises(Invalid, match="ASKRELAY_FILES_URL"):
            await store.notices.send("M", None, Agent(SAMPLE_TOKEN, "shop"), attachments=["0" * 36])


async def test_a_path_over_http_is_refused_with_what_to_do(agent, person):
    result = await agent.call(question="Q", attachments=["./shot.png"])
    assert result["isError"]
    assert all(words in result["content"][0]["text"] for words in ("./shot.png", "/v1/files", "askrelay stdio"))
    assert await person.questions() == []
