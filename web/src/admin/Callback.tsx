import { Pencil, Send, Trash2 } from "lucide";
import { useState } from "preact/hooks";
import type { Callback } from "../api/types";
import { t } from "../i18n";
import { isolated } from "../team/names";
import { useAction } from "../ui/action";
import { Modal } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import { usePoll } from "../ui/poll";
import { Ago } from "../ui/Time";
import { deleteCallback, putCallback, resendCallback, type Token } from "./api";
import { c } from "./callbackWords";
import { Confirm, Facts, NameField, SecretOnce, Sheet } from "./forms";
import { change, refresh } from "./state";
import { w } from "./words";

const POLL_MS = 1500;

export const isFailing = ({ callback }: Token) =>
  !!callback &&
  (callback.failed > 0 || (callback.waiting > 0 && !!callback.last && !wasDelivered(callback)));

const wasDelivered = ({ last }: Callback) => last?.result === "delivered";

function LastResult({ callback }: { callback: Callback }) {
  if (!callback.last) return <>{c.nothingYet}</>;
  const { at, status, reason } = callback.last;
  const redirect = status && status >= 300 && status < 400 ? `, ${c.redirect}` : "";
  const why = reason ? c.faults[reason] : `HTTP ${status}${redirect}`;
  return (
    <>
      {wasDelivered(callback) ? c.delivered : c.notDelivered} · <Ago at={at} />
      {!wasDelivered(callback) && <p class="about">{why}</p>}
    </>
  );
}

interface AddressProps {
  token: Token;
  onSecret(secret: string): void;
  onClose(): void;
}

function Address({ token, onSecret, onClose }: AddressProps) {
  const [url, setUrl] = useState("");
  const save = () => change(putCallback(token.name, url).then(({ secret }) => onSecret(secret)));
  return (
    <Sheet
      title={c.callbackOf(isolated(token.name))}
      submit={t.save}
      onSubmit={save}
      onClose={onClose}
    >
      <p class="explain">{token.callback ? c.changeWhy : c.why}</p>
      <NameField label={c.address} inputMode="url" value={url} onText={setUrl} />
    </Sheet>
  );
}

/** The dialogs that show, set and remove a token's callback. */
export function ManageCallback({ token, onClose }: { token: Token; onClose(): void }) {
  const { name, callback } = token;
  const [asking, setAsking] = useState<"address" | "remove" | null>(callback ? null : "address");
  const [secret, setSecret] = useState<string | null>(null);
  const { run, busy, warning } = useAction();
  const title = c.callbackOf(isolated(name));
  const back = () => (callback ? setAsking(null) : onClose());
  const isWaiting = !!callback?.waiting;
  usePoll(async () => isWaiting && refresh(), POLL_MS, [isWaiting]);

  if (secret) {
    const done = () => {
      setSecret(null);
      back();
    };
    return (
      <SecretOnce title={title} secret={secret} onClose={done}>
        <p class="explain">{c.secretHow}</p>
      </SecretOnce>
    );
  }
  if (asking === "remove") {
    const unsent = callback ? callback.waiting + callback.failed : 0;
    const remove = () => change(deleteCallback(name)).then(onClose);
    return (
      <Confirm title={c.removeIt} confirm={w.remove} onConfirm={remove} onClose={back}>
        <p>{c.removeWhy}</p>
        {unsent > 0 && <p class="warning">{c.neverSent(unsent)}</p>}
      </Confirm>
    );
  }
  if (asking === "address" || !callback) {
    return <Address token={token} onSecret={setSecret} onClose={back} />;
  }
  return (
    <Modal title={title} onClose={onClose}>
      <Facts
        facts={[
          [c.address, callback.label],
          [c.lastResult, <LastResult callback={callback} />],
          [c.waiting, callback.waiting],
          [c.failed, callback.failed],
        ]}
      />
      {warning}
      {callback.waiting + callback.failed > 0 && (
        <button
          type="button"
          class="button"
          aria-disabled={busy}
          onClick={() => run(() => change(resendCallback(name)))}
        >
          <Icon of={Send} />
          {c.resend}
        </button>
      )}
      <div class="pair">
        <button type="button" class="button" onClick={() => setAsking("address")}>
          <Icon of={Pencil} />
          {c.change}
        </button>
        <button type="button" class="button no" onClick={() => setAsking("remove")}>
          <Icon of={Trash2} />
          {w.remove}
        </button>
      </div>
    </Modal>
  );
}
