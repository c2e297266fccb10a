// The page at /oauth/authorize. It is no part of the app's own bundle (see plugins/consent.ts).

import "../styles/index.css";
import "./consent.css";
import { render } from "preact";
import { session } from "../api/http";
import { locale } from "../i18n";
import { SignIn } from "../screens/SignIn";
import { startGuard } from "../ui/guard";
import { Consent } from "./Consent";

const Screen = () => (session.value === null ? <SignIn /> : <Consent />);

document.documentElement.lang = locale;
startGuard();
// A sign-in link opens in another tab, so look again when the person comes back to this one.
addEventListener("focus", () => {
  if (session.value !== null) return;
  fetch("/api/session").then(
    ({ ok }) => ok && location.reload(),
    () => {},
  );
});
render(<Screen />, document.getElementById("app") as HTMLElement);
