import { ArrowUp } from "lucide";
import { t } from "../i18n";
import { Icon } from "../ui/Icon";

export function SendButton({ disabled, onClick }: { disabled: boolean; onClick(): void }) {
  return (
    <button
      type="button"
      class="button primary send"
      aria-disabled={disabled}
      aria-keyshortcuts="Control+Enter Meta+Enter"
      onClick={onClick}
    >
      <span>{t.send}</span>
      <Icon of={ArrowUp} />
    </button>
  );
}
