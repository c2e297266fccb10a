import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { fillStorage, openTab, question } from "./tabs";

const ended = (answer: boolean, answeredBy = "owner") =>
  question({
    status: "answered",
    answer,
    answeredBy,
    settledAt: new Date().toISOString(),
    version: 2,
  });

const offline = () => Promise.reject(new TypeError("Failed to fetch"));
const replying = (status: number, body: object) => async () => Response.json(body, { status });
const server = vi.fn<(url: string, request: RequestInit) => Promise<Response>>();
const bodiesSent = () => server.mock.calls.map(([, { body }]) => JSON.parse(body as string));

beforeEach(() => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  vi.stubGlobal("fetch", server.mockReset().mockImplementation(offline));
});

afterEach(() => {
  vi.clearAllTimers();
  vi.unstubAllGlobals();
  localStorage.clear();
});

test("an answer that goes through at once leaves no draft and no mark", async () => {
  const tab = await openTab();
  tab.editDraft("q1", { note: "Only on staging" });
  server.mockImplementation(replying(200, ended(true)));

  expect(await tab.send(question(), true)).toBe(true);
  expect(bodiesSent()).toEqual([
    { answerId: expect.any(String), answer: true, note: "Only on staging" },
  ]);
  expect(Object.keys(localStorage)).toEqual([]);
});

test("every try has one id, and an answer that had to wait leaves a mark", async () => {
  const tab = await openTab();
  await tab.send(question(), true);
  await vi.advanceTimersByTimeAsync(2000);
  server.mockImplementation(replying(200, ended(true)));
  await vi.advanceTimersByTimeAsync(10_000);

  await vi.waitFor(() => expect(tab.fates.get("q1")?.kind).toBe("sent"));
  expect(bodiesSent().length).toBeGreaterThan(2);
  expect(new Set(bodiesSent().map(({ answerId }) => answerId)).size).toBe(1);
});

test("a second tab cannot answer over the first, and what it takes back stays unsent", async () => {
  const [first, second] = [await openTab(), await openTab()];
  await first.send(question(), true);
  await second.send(question(), false);
  second.takeBack("q1");
  await vi.advanceTimersByTimeAsync(60_000);

  expect(bodiesSent().map(({ answer }) => answer)).toEqual([true]);
  expect(first.outgoingTo("q1")).toBeUndefined();
});

test("taking an answer back stops its request", async () => {
  const tab = await openTab();
  server.mockImplementation(() => new Promise(() => {}));
  void tab.send(question(), true);
  const request = server.mock.calls[0]?.[1].signal;
  expect(request?.aborted).toBe(false);

  tab.takeBack("q1");
  expect(request?.aborted).toBe(true);
});

test.each([
  ["late", 409, { error: { code: "already_ended" }, question: ended(false, "Ana") }],
  ["gone", 404, { error: { code: "not_found" } }],
  ["refused", 422, { error: { code: "invalid" } }],
  ["unconfirmed", 401, { error: { code: "signed_out" } }],
])(
  "a reply that is %s keeps its answer, its question and its draft",
  async (kind, status, body) => {
    const tab = await openTab();
    tab.editDraft("q1", { note: "Mind the cache" });
    server.mockImplementation(replying(status, body));
    await tab.send(question(), true);

    const later = await openTab();
    expect(later.outgoingIds.value).toEqual([]);
    expect(later.fates.get("q1")).toMatchObject({
      kind,
      seen: false,
      reply: { answer: true },
      question: { question: "Ship it?" },
    });
    expect(later.draftOf("q1").note).toBe("Mind the cache");
  },
);

test.each([
  ["under another sign-in", { deviceId: "before" }],
  ["by a version that did not record the sign-in", {}],
])("a reply that was given %s is kept, and not sent", async (_, more) => {
  const reply = { answerId: "a1", answer: true, note: "Go" };
  localStorage.setItem("askrelay:outbox:q1", JSON.stringify({ ...reply, ...more }));
  const tab = await openTab();
  tab.flushOutbox();

  expect(server).not.toHaveBeenCalled();
  expect(tab.fates.get("q1")).toMatchObject({ kind: "unconfirmed", reply });
});

test("a reply that an earlier version stored under this sign-in is sent", async () => {
  const snapshot = { session: { device: { id: "d1" } }, questions: [] };
  localStorage.setItem("askrelay:snapshot", JSON.stringify(snapshot));
  localStorage.setItem("askrelay:outbox:q1", JSON.stringify({ answerId: "a1", answer: true }));
  (await openTab()).flushOutbox();

  expect(bodiesSent()).toEqual([{ answerId: "a1", answer: true }]);
});

test("a tab that is still cut off learns the ending from the tab that sent the answer", async () => {
  const first = await openTab();
  await first.send(question(), true);
  server.mockImplementation(replying(200, ended(true)));
  first.flushOutbox();
  await vi.waitFor(() => expect(first.fates.get("q1")?.kind).toBe("sent"));

  const second = await openTab();
  second.receiveQuestion(question({ context: "The plan" }));
  second.startOutbox()();
  expect(second.findQuestion("q1")).toMatchObject({
    status: "answered",
    answer: true,
    context: "The plan",
  });
});

test.each([
  ["with that answer", ended(true), "arrived"],
  ["with another answer", ended(false), undefined],
  ["by someone else", ended(true, "Ana"), undefined],
  ["much later", { ...ended(true), settledAt: "2100-01-01T00:00:00.000Z" }, undefined],
])("after a take-back, the question ends %s", async (_, ending, kind) => {
  const tab = await openTab();
  const stop = tab.startOutbox();
  await tab.send(question(), true);
  tab.takeBack("q1");
  tab.receiveQuestion(ending);
  stop();

  expect(tab.fates.get("q1")?.kind).toBe(kind);
});

test("with storage full, an answer is still sent, and is known not to be saved", async () => {
  fillStorage();
  const tab = await openTab();
  await tab.send(question(), true);
  await vi.advanceTimersByTimeAsync(1000);

  expect(tab.outlastsPage("q1")).toBe(false);
  expect(bodiesSent().length).toBeGreaterThan(1);
});

test("a hundred replies that wait are tried no more often, all told, than twenty", async () => {
  const tab = await openTab();
  const together = { answerId: "shared", post: offline };
  const ids = Array.from({ length: 100 }, (_, number) => `q${number}`);
  await Promise.all(ids.map((id) => tab.send(question({ id }), undefined, together)));
  await vi.advanceTimersByTimeAsync(60_000);
  expect(new Set(server.mock.calls.map(([url]) => url)).size).toBe(100);
  expect(new Set(bodiesSent().map(({ answerId }) => answerId))).toEqual(new Set(["shared"]));

  server.mockClear();
  await vi.advanceTimersByTimeAsync(60_000);
  expect(server.mock.calls.length).toBeLessThanOrEqual(400);
});
