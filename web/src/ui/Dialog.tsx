import { type IconNode, X } from "lucide";
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { t } from "../i18n";
import { Icon } from "./Icon";

interface Props {
  title: string;
  icon: IconNode;
  shortcut?: string;
  children: ComponentChildren;
}

/** A button of the top bar, and the dialog that it opens. */
export function Dialog({ title, icon, shortcut, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  return (
    <>
      <button
        type="button"
        class="icon-button"
        aria-label={title}
        title={title}
        aria-keyshortcuts={shortcut}
        onClick={() => dialog.current?.showModal()}
      >
        <Icon of={icon} />
      </button>
      <dialog ref={dialog} aria-label={title} closedby="any">
        <div class="dialog-head">
          <h2>{title}</h2>
          <button
            type="button"
            class="icon-button"
            aria-label={t.close}
            onClick={() => dialog.current?.close()}
          >
            <Icon of={X} />
          </button>
        </div>
        {children}
      </dialog>
    </>
  );
}
