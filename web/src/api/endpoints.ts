import { request } from "./http";
import type {
  AgentList,
  Notice,
  NoticePage,
  Question,
  QuestionPage,
  Reply,
  Session,
} from "./types";

export interface Page<T> {
  items: T[];
  next: string | null;
  unavailable?: QuestionPage["unavailable"];
}

const questionPath = (id: string) => `questions/${encodeURIComponent(id)}`;

const paging = (limit: number, cursor: string | null) =>
  `limit=${limit}${cursor ? `&cursor=${encodeURIComponent(cursor)}` : ""}`;

export const getSession = () => request<Session>("GET", "session");

/** With `keepPerson`, a code that would sign somebody else out of this browser is refused. */
export const createSession = (code: string, keepPerson = false) =>
  request<Session>("POST", "session", { code, keepPerson });

export const deleteSession = () => request<void>("DELETE", "session");

export const getQuestion = (id: string) => request<Question>("GET", questionPath(id));

export type SentReply = Omit<Reply, "files"> & { attachments?: string[] };

export const postReply = (id: string, reply: SentReply, until: AbortSignal) =>
  request<Question>(
    "POST",
    `${questionPath(id)}/${reply.answer === undefined ? "decline" : "answer"}`,
    reply,
    until,
  );

export const postExtension = (id: string, expiresAt: string) =>
  request<Question>("POST", `${questionPath(id)}/extend`, { expiresAt });

export const postSample = (sample: { type: string; question: string; context: string }) =>
  request<Question>("POST", "sample", sample);

export const listAgents = async () => (await request<AgentList>("GET", "agents")).agents;

export async function listQuestions(
  status: "pending" | "settled",
  limit: number,
  cursor: string | null,
  words = "",
): Promise<Page<Question>> {
  const search = words && `&q=${encodeURIComponent(words)}`;
  const page = await request<QuestionPage>(
    "GET",
    `questions?status=${status}&${paging(limit, cursor)}${search}`,
  );
  return { items: page.questions, next: page.next, unavailable: page.unavailable };
}

export async function listNotices(limit: number, cursor: string | null): Promise<Page<Notice>> {
  const page = await request<NoticePage>("GET", `notices?${paging(limit, cursor)}`);
  return { items: page.notices, next: page.next };
}
