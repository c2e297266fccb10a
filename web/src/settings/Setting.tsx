import type { IconNode } from "lucide";
import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import { Icon } from "../ui/Icon";

interface Labelled {
  icon: IconNode;
  title: string;
  body: string;
}

interface Props extends Labelled {
  id?: string;
  children: ComponentChildren;
}

/** A line of the settings screen, with its control at the end. */
export function Setting({ icon, title, body, id, children }: Props) {
  return (
    <div class="setting">
      <span class="tile">
        <Icon of={icon} />
      </span>
      <div>
        <b>{title}</b>
        <p id={id}>{body}</p>
      </div>
      {children}
    </div>
  );
}

interface SwitchProps extends Labelled {
  on: boolean;
  disabled?: boolean;
  onChange(on: boolean): void;
}

export function Switch({ on, disabled, onChange, ...labelled }: SwitchProps) {
  const id = useId();
  return (
    <Setting id={id} {...labelled}>
      <button
        type="button"
        class="switch"
        role="switch"
        aria-label={labelled.title}
        aria-describedby={id}
        aria-checked={on}
        aria-disabled={disabled}
        onClick={() => disabled || onChange(!on)}
      />
    </Setting>
  );
}
