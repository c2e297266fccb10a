import type { Consent, Consented, Refusal } from "../api/generated";
import { errorOf, TIMEOUT_MS } from "../api/http";
import { explain } from "../api/refusals";
import { w } from "./words";

export interface Failure {
  sentence: string;
  /** The server's words, in English, for whoever wrote the host. */
  detail?: string;
}

class Refused extends Error {
  constructor(readonly failure: Failure) {
    super(failure.sentence);
  }
}

export const failureOf = (error: unknown): Failure =>
  error instanceof Refused ? error.failure : { sentence: explain(error) };

async function send<T>(method: string, body?: object): Promise<T> {
  const response = await fetch(`/oauth/consent${location.search}`, {
    method,
    headers: body ? { "Content-Type": "application/json" } : {},
    body: body ? JSON.stringify(body) : null,
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  const content = await response.json();
  if (response.ok) return content;
  const { error } = content as Partial<Refusal>;
  const sentence = error && w.refusals[error.code];
  throw sentence
    ? new Refused({ sentence, detail: error.message })
    : errorOf(response.status, content);
}

export const getConsent = () => send<Consent>("GET");

export const allow = (person: string) => send<Consented>("POST", { person });
