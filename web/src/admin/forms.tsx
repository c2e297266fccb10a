import type { ComponentChildren } from "preact";
import { useEffect, useId, useRef } from "preact/hooks";
import { AnswerButton } from "../cards/AnswerButton";
import { useAction } from "../ui/action";
import { Copyable } from "../ui/Copyable";
import { Modal } from "../ui/Dialog";
import { w } from "./words";

interface SheetProps {
  title: string;
  submit: string;
  onSubmit(): Promise<unknown>;
  onClose(): void;
  children: ComponentChildren;
  /** Further buttons, such as Remove. They call `run`, which shows a failure in the form. */
  actions?(run: (action: () => Promise<unknown>) => void): ComponentChildren;
}

/** A form in a dialog, which keeps what was entered when the server refuses it. */
export function Sheet({ title, submit, onSubmit, onClose, children, actions }: SheetProps) {
  const { run, busy, warning } = useAction();
  const more = actions?.(run);

  function send(event: Event): void {
    event.preventDefault();
    void run(onSubmit);
  }

  return (
    <Modal title={title} onClose={onClose}>
      <form class="sheet" onSubmit={send}>
        {children}
        {warning}
        <button type="submit" class="button primary" aria-disabled={busy}>
          {submit}
        </button>
      </form>
      {more && <div class="sheet-actions">{more}</div>}
    </Modal>
  );
}

interface ConfirmProps {
  title: string;
  confirm: string;
  onConfirm(): Promise<unknown>;
  onClose(): void;
  children: ComponentChildren;
}

/** Asks the person to confirm a change that cannot be undone. */
export function Confirm({ title, confirm, onConfirm, onClose, children }: ConfirmProps) {
  const { run, busy, warning } = useAction();
  return (
    <Modal title={title} onClose={onClose}>
      <div class="sheet explain">{children}</div>
      {warning}
      <div class="pair">
        <button type="button" class="button" onClick={onClose}>
          {w.cancel}
        </button>
        <AnswerButton look="no" disabled={busy} onAnswer={() => run(onConfirm)}>
          {confirm}
        </AnswerButton>
      </div>
    </Modal>
  );
}

interface SecretProps {
  title: string;
  secret: string;
  onClose(): void;
  children: ComponentChildren;
}

/** Shows a secret that the server will not give again, so a stray tap does not close it. */
export function SecretOnce({ title, secret, onClose, children }: SecretProps) {
  return (
    <Modal title={title} sticky onClose={onClose}>
      <p class="warning">{w.secretOnce}</p>
      <Copyable text={secret} />
      {children}
      <button
        type="button"
        class="button primary"
        onClick={(event) => event.detail < 2 && onClose()}
      >
        {w.done}
      </button>
    </Modal>
  );
}

export function Facts({ facts }: { facts: ComponentChildren[][] }) {
  return (
    <dl class="facts">
      {facts.map(([term, fact]) => (
        <div key={term}>
          <dt>{term}</dt>
          <dd>{fact}</dd>
        </div>
      ))}
    </dl>
  );
}

interface NameProps {
  label?: string;
  inputMode?: "url";
  optional?: boolean;
  value: string;
  onText(text: string): void;
}

export function NameField({ label = w.name, inputMode, optional, value, onText }: NameProps) {
  const id = useId();
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => void (optional || field.current?.focus()), []);
  return (
    <div>
      <label for={id} class="eyebrow">
        {label}
      </label>
      <input
        ref={field}
        id={id}
        type="text"
        inputMode={inputMode}
        dir="auto"
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        required={!optional}
        value={value}
        onInput={(event) => onText(event.currentTarget.value)}
      />
    </div>
  );
}

interface SelectProps {
  label: string;
  /** Each value, with the label that is shown for it. */
  options: [string, string][];
  value: string;
  required?: boolean;
  disabled?: boolean;
  unlabelled?: boolean;
  onChange(value: string): void;
}

export function Select({ label, options, unlabelled, onChange, ...attributes }: SelectProps) {
  const id = useId();
  return (
    <div class="select">
      <label for={id} class={unlabelled ? "unseen" : "eyebrow"}>
        {label}
      </label>
      <select id={id} onChange={(event) => onChange(event.currentTarget.value)} {...attributes}>
        {options.map(([value, words]) => (
          <option key={value} value={value}>
            {words}
          </option>
        ))}
      </select>
    </div>
  );
}
