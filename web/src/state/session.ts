import { signal } from "@preact/signals";
import { createSession, deleteSession, getSession } from "../api/endpoints";
import { Refusal, session } from "../api/http";
import { persist } from "../api/retry";
import type { Session } from "../api/types";
import { show } from "./route";
import { forgetAll, recall, remember } from "./storage";

/** The server has not replied yet to say whether this device is signed in. */
export const unreachable = signal(false);

/** Why the link that opened the page did not sign it in. */
export const linkRefusal = signal<Refusal | null>(null);

let enteredAs: string | undefined;

function enter(entered: Session): void {
  const name = entered.person.name;
  // One person's drafts and unsent answers must never go out under another's name.
  if (recall("person") !== name) forgetAll();
  remember("person", name);
  if (enteredAs !== undefined && enteredAs !== name) {
    location.reload();
    return;
  }
  enteredAs = name;
  linkRefusal.value = null;
  session.value = entered;
}

function takeLinkCode(): string | null {
  const code = new URLSearchParams(location.hash.slice(1)).get("code");
  if (code !== null) show("inbox");
  return code;
}

async function ask(attempt: () => Promise<Session>): Promise<Session | Refusal | undefined> {
  try {
    return await persist(attempt, undefined, () => {
      unreachable.value = true;
    });
  } catch (refusal) {
    return refusal as Refusal;
  }
}

async function resume(code: string | null): Promise<void> {
  let result = code ? await ask(() => createSession(code)) : undefined;
  if (result instanceof Refusal) linkRefusal.value = result;
  // A spent link is no fault on a device that is signed in already.
  if (!result || result instanceof Refusal) result = await ask(getSession);
  if (!result || result instanceof Refusal) session.value = null;
  else enter(result);
}

export function startSession(): void {
  void resume(takeLinkCode());
  addEventListener("hashchange", () => {
    const code = takeLinkCode();
    if (code) void resume(code);
  });
}

export async function signIn(code: string): Promise<void> {
  enter(await createSession(code));
}

export async function signOut(): Promise<void> {
  await deleteSession();
  forgetAll();
  // A fresh page holds none of the person's questions in memory.
  location.replace("/");
}
