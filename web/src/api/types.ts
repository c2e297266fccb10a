// The server's JSON as the app uses it. The types are generated from the server's own, and this
// file adds only what is the app's business: its own marks, and fields that may be missing.

import type * as Sent from "./generated";

export type * from "./generated";

/** An older server, or an inbox that an older app saved, lacks these fields. */
type MayLack<View, Fields extends keyof View> = Omit<View, Fields> & Partial<Pick<View, Fields>>;

export interface Question extends MayLack<Sent.Question, "sessionRules" | "extendable" | "route"> {
  /** The app's own mark: only the opening of this question is on the device. */
  outline?: true;
  /** The app's own mark: the deadline passed while the server was out of reach. */
  presumed?: true;
}

export interface Session extends MayLack<Omit<Sent.Session, "person">, "team"> {
  person: MayLack<Sent.Person, "awayUntil" | "groups">;
}

export type ToolInput = NonNullable<Sent.Permission["input"]>;

/** A file that a person has attached. Its bytes are in the browser's database, under `key`. */
export interface DraftFile {
  key: string;
  name: string;
  size: number;
  /** The database would not take it, so it lasts only as long as the page that added it. */
  unsaved?: true;
}

/** What a person sends to end a question. With no `answer`, it is a decline. */
export interface Reply {
  answerId: string;
  answer?: Sent.Answer;
  note?: string;
  files?: DraftFile[];
  /** The version and the time of the edit that the card showed, where an approver has made one. */
  version?: number;
  editAt?: string;
}
