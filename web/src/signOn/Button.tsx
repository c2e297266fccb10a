import { useEffect, useState } from "preact/hooks";
import { request } from "../api/http";
import { retryUntilDone } from "../api/retry";
import type { SignOn } from "../api/types";
import { route } from "../state/route";
import { w } from "./words";

/** The sign-in screen's way to the identity provider, if the server has one. */
export function Button() {
  const [offer, setOffer] = useState<SignOn | null>(null);
  useEffect(() => {
    // In an upgrade, an older server refuses this route.
    retryUntilDone(() => request<SignOn>("GET", "sign-on")).then(
      (found) => setOffer(found ?? null),
      () => {},
    );
  }, []);
  if (!offer?.provider) return null;
  // Reading the route draws the link again when the address changes, as a notification's tap does.
  const next = route.value && location.pathname + location.search + location.hash;
  return (
    <section class={offer.only ? "panel sign-on only" : "panel sign-on"}>
      <a class="button primary" href={`/auth/login?${new URLSearchParams({ next })}`}>
        {w.signIn}
      </a>
      <p>{w.through(offer.provider)}</p>
    </section>
  );
}
