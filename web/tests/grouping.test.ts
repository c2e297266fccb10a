import { afterEach, expect, test } from "vitest";
import { parseJson } from "../src/api/json";
import type { Question, ToolInput } from "../src/api/types";
import { groupsOf } from "../src/bulk/grouping";
import { discardDraft, editDraft } from "../src/state/drafts";
import { question } from "./tabs";

type Changes = Partial<Question>;

const at = "2027-01-31T09:00:00.000Z";
const asking = (input: ToolInput | null, more = {}): Changes => ({
  permission: { toolName: "Bash", input, toolUseId: null, ...more },
  truncated: input === null,
});
const LS = asking({ command: "ls" });
const large = (digest?: string) => asking(null, { gist: "ls", digest });
const moved = (note: string | null): Changes => ({
  route: [{ kind: "handover", at, by: "Ana", to: ["owner"], note }],
});
const file = (id: string): Changes => ({
  attachments: [{ id, name: "plan.txt", type: "text/plain", size: 3 }],
});
const yesFrom = (person: string): Changes => ({
  approvers: 2,
  approvals: [{ person, at, note: null }],
});
const edit = { person: "Ana", at, version: 2, input: { command: "pwd" } };

function shareARow(first: Changes, second: Changes): boolean {
  const pair = [question({ ...LS, ...first }), question({ ...LS, id: "q2", ...second })];
  return groupsOf(pair).length === 1;
}

afterEach(() => discardDraft("q1"));

test.each<[string, Changes, Changes]>([
  ["agent", {}, { agent: { name: "other", client: null, tokenName: "ci" }, agentTag: "cd34" }],
  ["call", {}, asking({ command: "ls" }, { toolUseId: "toolu_02" })],
  ["order of keys", asking({ a: 1, b: { c: 2, d: 3 } }), asking({ b: { d: 3, c: 2 }, a: 1 })],
  ["move that has no note", {}, moved(null)],
  ["form on the device", large("d1"), asking({ command: "ls" }, { digest: "d1" })],
])("approvals are identical whatever their %s", (_, first, second) => {
  expect(shareARow(first, second)).toBe(true);
});

test.each<[string, Changes, Changes]>([
  ["the tool differs", {}, asking({ command: "ls" }, { toolName: "Remote" })],
  ["a space differs", {}, asking({ command: "ls " })],
  ["a list's order differs", asking({ paths: ["a", "b"] }), asking({ paths: ["b", "a"] })],
  ["a value's type differs", asking({ limit: 1 }), asking({ limit: "1" })],
  ["only __proto__ differs", asking(parseJson('{"__proto__": 1}')), asking({})],
  [
    "long numbers differ in their last digit",
    asking(parseJson('{"id": 9007199254740993}')),
    asking(parseJson('{"id": 9007199254740992}')),
  ],
  ["the browser has rounded a number", asking({ id: 2 ** 53 }), asking({ id: 2 ** 53 })],
  ["the context differs", {}, { context: "On production" }],
  ["files only look the same", file("f1"), file("f2")],
  ["the digest differs", large("d1"), large("d2")],
  ["only a gist is known", large(), large()],
  ["the context is left out", { truncated: true }, { truncated: true }],
  ["only outlines are saved", { ...large("d1"), outline: true }, { ...large("d1"), outline: true }],
  ["one has a hand-over note", {}, moved("Not this one")],
  ["each has messages", { threadVersion: 1 }, { threadVersion: 1 }],
  ["different people have said yes", yesFrom("Ana"), yesFrom("Bo")],
  ["each was edited", { edit }, { edit }],
  ["they are no approvals", { permission: null }, { permission: null }],
])("two questions keep their own rows if %s", (_, first, second) => {
  expect(shareARow(first, second)).toBe(false);
});

test("an approval leaves its row once the person has changed something in it", () => {
  editDraft("q1", { edits: {}, note: "" });
  expect(shareARow({}, {})).toBe(true);
  editDraft("q1", { edits: { command: "" } });
  expect(shareARow({}, {})).toBe(false);
});
