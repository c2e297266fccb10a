import { request } from "../api/http";
import type {
  CallbackSecret,
  Pairing,
  PersonRecord as Person,
  Question,
  QuestionPage,
  Secret,
  Step,
  StepList,
  Team,
  Token,
  TokenList,
} from "../api/types";

export type { Group, PersonRecord as Person, Secret, Step, Team, Token } from "../api/types";

const PAGE_SIZE = 100;

export type Standing = Pick<Person, "admin" | "groups">;

const at = (path: string, query: Record<string, string>) =>
  `admin/${path}?${new URLSearchParams(query)}`;

export const getTeam = () => request<Team>("GET", "admin/people");

export const postPerson = (name: string, standing: Standing) =>
  request<Person>("POST", "admin/people", { name, ...standing });

export const patchPerson = (name: string, standing: Partial<Standing>) =>
  request<Person>("PATCH", at("people", { name }), standing);

export const deleteName = (name: string) => request<void>("DELETE", at("people", { name }));

export const postInvite = (name: string, lasts: string) =>
  request<Pairing>("POST", "admin/invites", { name, lasts });

export const deleteInvite = (name: string) => request<void>("DELETE", at("invites", { name }));

export const listTokens = async () => (await request<TokenList>("GET", "admin/tokens")).tokens;

export const postToken = (name: string, to: string[], approvers: number) =>
  request<Secret>("POST", "admin/tokens", { name, approvers, ...(to.length > 0 && { to }) });

export const patchToken = (name: string, to: string[]) =>
  request<Token>("PATCH", at("tokens", { name }), { to });

export const rotateToken = (name: string, graceMs: number) =>
  request<Secret>("POST", at("tokens/rotate", { name }), { graceMs });

export const deleteToken = (name: string) => request<void>("DELETE", at("tokens", { name }));

export const putCallback = (name: string, url: string) =>
  request<CallbackSecret>("PUT", at("tokens/callback", { name }), { url });

export const resendCallback = (name: string) =>
  request<void>("POST", at("tokens/callback/resend", { name }), {});

export const deleteCallback = (name: string) =>
  request<void>("DELETE", at("tokens/callback", { name }));

export const listSteps = async () =>
  (await request<StepList>("GET", "admin/escalations")).escalations;

export const postStep = (from: string, to: string, after: string) =>
  request<Step>("POST", "admin/escalations", { from, to, after });

export const deleteStep = (from: string) => request<void>("DELETE", at("escalations", { from }));

/** Everyone's newest pending questions that have these words: `count` of them, if there are that many. */
export async function listEveryones(words: string, count: number, wanted: () => boolean) {
  const questions: Question[] = [];
  let cursor: string | null = "";
  // Each request searches only part of the list, and that part may hold no match.
  while (cursor !== null && questions.length < count && wanted()) {
    const query = {
      limit: String(words ? PAGE_SIZE : Math.min(PAGE_SIZE, count)),
      cursor,
      q: words,
    };
    const page: QuestionPage = await request("GET", at("questions", query));
    questions.push(...page.questions);
    cursor = page.next;
  }
  return questions;
}

export const auditAddress = (format: string, since: string) =>
  `/api/${at("audit", { format, ...(since && { since }) })}`;
