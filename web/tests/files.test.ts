import { readFileSync } from "node:fs";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { meansText } from "../src/files/dropping";
import { loadText, troubleOf } from "../src/files/loading";
import { shownName } from "../src/files/names";
import { MIDDLE, moved, toggled, WHOLE } from "../src/files/zoom";
import { openTab, question } from "./tabs";

const { database, postFile } = vi.hoisted(() => ({
  database: { bytes: new Map<string, ArrayBuffer>(), isFull: false },
  postFile: vi.fn<(name: string, bytes: Blob) => Promise<{ id: string }>>(),
}));

vi.mock("../src/files/post", () => ({ postFile }));
vi.mock("../src/files/database", () => ({
  async putBytes(key: string, bytes: ArrayBuffer) {
    if (database.isFull) throw new DOMException("Full", "QuotaExceededError");
    database.bytes.set(key, bytes);
  },
  getBytes: async (key: string) => database.bytes.get(key),
  deleteBytes: async (key: string) => database.bytes.delete(key),
  storedKeys: async () => [...database.bytes.keys()],
}));

const server = vi.fn<(url: string, request: RequestInit) => Promise<Response>>();
const idsSent = () => server.mock.calls.map(([, { body }]) => JSON.parse(`${body}`).attachments);
const answered = async () => Response.json(question({ status: "answered", version: 2 }));
const lapsed = async () =>
  Response.json({ error: { code: "invalid", cause: "unknown_file" } }, { status: 422 });
const uploaded = async (_: string, bytes: Blob) => ({
  id: `${await bytes.text()}#${postFile.mock.calls.length}`,
});
const offer = (name: string, content: BlobPart = name) => ({ file: new File([content], name) });

async function tabWith(...names: string[]) {
  const tab = {
    ...(await openTab()),
    ...(await import("../src/files/drafted")),
    ...(await import("../src/files/uploads")),
    ...(await import("../src/api/http")),
  };
  tab.addFiles(
    "q1",
    names.map((name) => offer(name)),
  );
  await tab.tidy();
  return tab;
}

beforeEach(() => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "Date"] });
  vi.stubGlobal("fetch", server.mockReset().mockImplementation(answered));
  postFile.mockReset().mockImplementation(uploaded);
  Object.assign(database, { bytes: new Map(), isFull: false });
});

afterEach(() => {
  vi.clearAllTimers();
  vi.unstubAllGlobals();
  localStorage.clear();
});

test("the app's limits are the server's", async () => {
  const { MOST_BYTES, MOST_FILES } = await tabWith();
  const limits = readFileSync("../clients/python/askrelay_client/rules.py", "utf8");
  expect(limits).toMatch(new RegExp(`^FILES = ${MOST_FILES}\\b`, "m"));
  expect(limits).toMatch(new RegExp(`^FILE_BYTES = ${MOST_BYTES / 2 ** 20} \\* `, "m"));
});

test("what cannot be attached is refused by name, and the rest is taken", async () => {
  const tab = await tabWith(..."12345678");
  tab.addFiles("q1", [
    offer("empty.txt", ""),
    { ...offer("src"), isFolder: true },
    offer("over.bin", new Uint8Array(tab.MOST_BYTES + 1)),
    offer("full.bin", new Uint8Array(tab.MOST_BYTES)),
    offer("tenth"),
    offer("eleventh"),
  ]);

  expect(
    tab
      .draftOf("q1")
      .files?.map(({ name }) => name)
      .slice(8),
  ).toEqual(["full.bin", "tenth"]);
  expect(tab.refused.value.q1).toEqual([
    expect.stringMatching(/empty\.txt.*is empty/),
    expect.stringMatching(/src.*folder/),
    expect.stringMatching(/over\.bin.*25\sMB/),
    expect.stringMatching(/eleventh.*10 files/),
  ]);
});

test("an answer goes with its files in their order, and leaves nothing behind", async () => {
  const tab = await tabWith("a", "b");
  expect(await tab.send(question(), true)).toBe(true);
  await tab.tidy();

  expect(idsSent()).toEqual([["a#1", "b#2"]]);
  expect([Object.keys(localStorage), database.bytes.size]).toEqual([[], 0]);
});

test("an answer waits for its files, out of an earlier version's sight, and another tab sends it", async () => {
  postFile.mockRejectedValueOnce(new Error("Offline"));
  await (await tabWith("a")).send(question(), true);
  expect([idsSent(), localStorage.getItem("askrelay:outbox:q1")]).toEqual([[], null]);

  vi.clearAllTimers();
  const other = await tabWith();
  other.flushOutbox();
  await vi.waitFor(() => expect(other.fates.get("q1")?.kind).toBe("sent"));
  expect(idsSent()).toEqual([["a#2"]]);
});

test("a tab waits for the upload that another has begun", async () => {
  let arrive = (_: { id: string }) => {};
  postFile.mockReturnValue(new Promise((resolve) => (arrive = resolve)));
  const first = await tabWith("a");
  const second = await tabWith();
  const files = first.draftOf("q1").files ?? [];
  const both = [first, second].map((tab) => tab.sendWithFiles(files, async (ids) => ids));
  await vi.advanceTimersByTimeAsync(500);
  arrive({ id: "one" });
  await vi.advanceTimersByTimeAsync(500);

  expect(await Promise.all(both)).toEqual([["one"], ["one"]]);
  expect(postFile).toHaveBeenCalledOnce();
});

test("a file whose id has lapsed is uploaded again", async () => {
  server.mockImplementationOnce(lapsed);
  expect(await (await tabWith("a")).send(question(), true)).toBe(true);
  expect(idsSent()).toEqual([["a#1"], ["a#2"]]);
});

test("an answer that is taken back during its upload is not sent", async () => {
  const tab = await tabWith("a");
  postFile.mockImplementation(async () => {
    tab.takeBack("q1");
    return { id: "one" };
  });
  await tab.send(question(), true);
  expect([idsSent(), tab.draftOf("q1").files?.length]).toEqual([[], 1]);
});

test.each(["refused by the server", "gone from the browser"])(
  "an answer whose file is %s is not sent, says which, and keeps its draft",
  async (what) => {
    const tab = await tabWith("photo");
    if (what.startsWith("gone")) database.bytes.clear();
    else postFile.mockRejectedValue(new tab.Refusal("invalid", { cause: "heic" }));
    await tab.send(question(), true);

    expect([idsSent(), tab.draftOf("q1").files?.length]).toEqual([[], 1]);
    expect(tab.fates.get("q1")?.why).toMatch(/photo.*(HEIC|no longer has)/);
  },
);

test("with the database full, a file is still sent, and is known not to be saved", async () => {
  database.isFull = true;
  const tab = await tabWith("a");
  expect(tab.outlastsPage("q1")).toBe(false);
  await tab.send(question(), true);
  expect(idsSent()).toEqual([["a#1"]]);
});

test.each([
  ["", false],
  ["shot.png", false],
  ["file:///home/me/a%20b.png", false],
  ["1\t2\n3\t4", true],
])("a paste of %j beside a picture is meant as text: %s", (text, expected) => {
  expect(meansText(text, ["shot.png"])).toBe(expected);
});

test("a name cannot be reordered, and a screenshot's narrow space is a space", () => {
  expect(shownName("a\u202egnp.exe")).toBe("a⟦U+202E⟧gnp.exe");
  expect(shownName("10.00\u202fAM.png")).toBe("10.00 AM.png");
});

const served = (...bytes: number[]) =>
  new Response(new Uint8Array(bytes), { headers: { "Content-Disposition": "attachment" } });

test.each([
  ["UTF-16", served(0xff, 0xfe, 0xe9, 0), 4, "é"],
  ["cut in a character", served(97, 98, 99, 0xc3, 0xa9), 5, "abc"],
  ["broken off", served(97), 3, "offline"],
  ["a proxy's page", new Response("<h1>Sign in</h1>"), 3, "offline"],
  ["a 404", Response.json({}, { status: 404 }), 3, "gone"],
  ["a 503", Response.json({}, { status: 503 }), 3, "away"],
])("loading text that is %s", async (_, response, size, expected) => {
  server.mockResolvedValue(response);
  const file = { id: "f", name: "f", type: "text/plain", size };
  expect(await loadText(file, 4).catch(troubleOf)).toBe(expected);
});

test("zooming keeps the point under the finger, and the image within the view", () => {
  const sizes = { stage: { width: 400, height: 400 }, image: { width: 800, height: 800 } };
  const closer = moved(WHOLE, sizes, 2, { x: 100, y: -50 });
  expect(closer).toEqual({ scale: 2, x: -100, y: 50 });
  expect(moved(closer, sizes, 1, MIDDLE, { x: 999, y: -999 })).toEqual({
    scale: 2,
    x: 200,
    y: -200,
  });
  expect(moved(closer, sizes, 0.1, { x: 9, y: 9 })).toEqual(WHOLE);
  expect(moved(closer, sizes, 99, MIDDLE).scale).toBe(8);
  expect(toggled(closer, sizes, MIDDLE)).toEqual(WHOLE);
  const long = { ...sizes, image: { width: 800, height: 8000 } };
  expect(toggled(WHOLE, long, MIDDLE).scale).toBe(10);
});
