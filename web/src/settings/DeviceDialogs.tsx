import { useEffect, useRef, useState } from "preact/hooks";
import type { Device } from "../api/types";
import { AnswerButton } from "../cards/AnswerButton";
import { t } from "../i18n";
import { formatMoment } from "../i18n/time";
import { changeDevice, signOutDevice } from "../state/devices";
import { signOut } from "../state/session";
import { useAction } from "../ui/action";
import { Modal } from "../ui/Dialog";
import { w } from "./words";

interface Props {
  device: Device;
  onClose(): void;
}

export function Rename({ device, onClose }: Props) {
  const [name, setName] = useState(device.name);
  const { run, busy, warning } = useAction();
  const field = useRef<HTMLInputElement>(null);

  useEffect(() => {
    field.current?.focus();
    field.current?.select();
  }, []);

  function onSubmit(event: Event): void {
    event.preventDefault();
    void run(() => changeDevice(device.id, { name: name.trim() }).then(onClose));
  }

  return (
    <Modal title={w.renameDevice} onClose={onClose}>
      <form class="field" onSubmit={onSubmit}>
        <input
          ref={field}
          type="text"
          aria-label={w.deviceName}
          dir="auto"
          required
          value={name}
          onInput={(event) => setName(event.currentTarget.value)}
        />
        {warning}
        <button type="submit" class="button primary" aria-disabled={busy}>
          {t.save}
        </button>
      </form>
    </Modal>
  );
}

export function SignOut({ device, onClose }: Props) {
  const { run, busy, warning } = useAction();
  return (
    <Modal title={w.signOutOf(device.name)} onClose={onClose}>
      <p class="explain">
        {w.pairedOn} {formatMoment(device.createdAt)}. {w.signOutWhy}
      </p>
      {warning}
      <AnswerButton
        look="no"
        disabled={busy}
        onAnswer={() => run(() => (device.current ? signOut() : signOutDevice(device.id)))}
      >
        {t.signOut}
      </AnswerButton>
    </Modal>
  );
}
