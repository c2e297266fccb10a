import { t } from "../i18n";
import { copyFrom } from "./clipboard";

export function Copyable({ text }: { text: string }) {
  return (
    <div class="copyable">
      <code dir="auto">{text}</code>
      <button type="button" class="copy" onClick={(event) => copyFrom(event.currentTarget, text)}>
        {t.copy}
      </button>
    </div>
  );
}
