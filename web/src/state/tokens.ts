import { signal } from "@preact/signals";
import { request } from "../api/http";
import type { Token, TokenList } from "../api/types";

/** The tokens that this person owns. */
export const ownTokens = signal<Token[]>([]);

/** Whether Settings shows the dialog that makes one. The empty inbox sets it too. */
export const isMakingToken = signal(false);

let latest = 0;

export async function loadOwnTokens(): Promise<void> {
  const mine = ++latest;
  const { tokens } = await request<TokenList>("GET", "tokens");
  if (mine === latest) ownTokens.value = tokens;
}
