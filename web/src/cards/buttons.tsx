import { Check, X } from "lucide";
import { t } from "../i18n";
import { Icon } from "../ui/Icon";
import type { ControlProps } from "./control";

/** Up to this many options get a row each, however short they are. */
const FEW_OPTIONS = 3;

export function YesNoControl({ locked, submit }: ControlProps) {
  return (
    <div class="pair">
      <button
        type="button"
        class="button big no"
        aria-disabled={locked}
        aria-keyshortcuts="N"
        onClick={() => submit(false)}
      >
        <Icon of={X} />
        {t.no}
      </button>
      <button
        type="button"
        class="button big yes"
        aria-disabled={locked}
        aria-keyshortcuts={t.yes.charAt(0)}
        onClick={() => submit(true)}
      >
        <Icon of={Check} />
        {t.yes}
      </button>
    </div>
  );
}

export function ConfirmControl({ locked, submit }: ControlProps) {
  return (
    <button
      type="button"
      class="button big primary"
      aria-disabled={locked}
      aria-keyshortcuts="C"
      onClick={() => submit(true)}
    >
      <Icon of={Check} />
      {t.confirm}
    </button>
  );
}

export function ChoiceControl({ question, locked, submit }: ControlProps) {
  const options = question.options ?? [];
  return (
    <div class="choices" data-few={options.length <= FEW_OPTIONS}>
      {options.map((option, index) => (
        <button
          key={option}
          type="button"
          class="button choice"
          aria-disabled={locked}
          aria-keyshortcuts={index < 9 ? String(index + 1) : undefined}
          onClick={() => submit(option)}
        >
          <span class="choice-number" aria-hidden="true" data-number={index + 1} />
          <span dir="auto">{option}</span>
        </button>
      ))}
    </div>
  );
}
