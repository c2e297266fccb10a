import { route } from "../state/route";
import { w } from "./words";

/** The sign-in screen's way to the identity provider. */
export function Button({ provider, only }: { provider: string; only: boolean }) {
  // Reading the route draws the link again when the address changes, as a notification's tap does.
  const next = route.value && location.pathname + location.search + location.hash;
  return (
    <section class={only ? "panel sign-on only" : "panel sign-on"}>
      <a class="button primary" href={`/auth/login?${new URLSearchParams({ next })}`}>
        {w.signIn}
      </a>
      <p>{w.through(provider)}</p>
    </section>
  );
}
