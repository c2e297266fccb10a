import "./styles/index.css";
import { render } from "preact";
import { startClock } from "./api/clock";
import { session } from "./api/http";
import { locale } from "./i18n";
import { Shell } from "./screens/Shell";
import { SignIn } from "./screens/SignIn";
import { discardOldDrafts } from "./state/drafts";
import { startRouting } from "./state/route";
import { startSession, unreachable } from "./state/session";
import { Loading } from "./ui/Blank";
import { startKeyboard } from "./ui/keyboard";

function App() {
  if (session.value) return <Shell session={session.value} />;
  if (session.value === null) return <SignIn />;
  return (
    <main class="page">
      <h1 class="unseen">askrelay</h1>
      <Loading failing={unreachable.value} />
    </main>
  );
}

document.documentElement.lang = locale;
startClock();
startRouting();
startSession();
startKeyboard();
discardOldDrafts();
render(<App />, document.getElementById("app") as HTMLElement);
