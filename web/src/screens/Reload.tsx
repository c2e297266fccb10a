import { LogIn, RefreshCw } from "lucide";
import { turnedAway } from "../api/http";
import { t } from "../i18n";
import { outdated } from "../pwa/update";
import { connection } from "../state/sync";
import { Icon } from "../ui/Icon";

/** An installed app has no reload button, and these are the two times that it needs one. */
export function Reload() {
  const gated = turnedAway.value;
  if (!gated && !(outdated.value && connection.value === "live")) return null;
  return (
    <button
      type="button"
      class="reload"
      title={gated ? t.proxyWhy : t.updateWhy}
      onClick={() => location.reload()}
    >
      <Icon of={gated ? LogIn : RefreshCw} />
      {gated ? t.signInAgain : t.update}
    </button>
  );
}
