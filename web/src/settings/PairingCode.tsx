import { Check, Hourglass, Share } from "lucide";
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { now } from "../api/clock";
import { getPairingFate } from "../api/devices";
import type { Pairing, PairingFate } from "../api/types";
import { t } from "../i18n";
import { useAction } from "../ui/action";
import { Blank, Loading } from "../ui/Blank";
import { Copyable } from "../ui/Copyable";
import { Icon } from "../ui/Icon";
import { usePoll } from "../ui/poll";
import { Countdown } from "../ui/Time";
import { w } from "./words";

const POLL_MS = 2000;

/** A pairing's link, to copy or to share, and how long it lasts. */
export function PairingLink({ pairing: { url, expiresAt } }: { pairing: Pairing }) {
  return (
    <>
      <div class="link">
        <Copyable text={url} />
      </div>
      {"share" in navigator && (
        <button
          type="button"
          class="button small"
          // It also rejects when the person only closes the sheet.
          onClick={() => navigator.share({ url }).catch(() => {})}
        >
          <Icon of={Share} />
          {w.shareLink}
        </button>
      )}
      <p class="lasts">
        {t.pairOnce} <Countdown until={expiresAt} />
      </p>
    </>
  );
}

interface Props {
  create(): Promise<Pairing>;
  /** What to say once the code has signed in a device of this name. */
  success(device: string): { title: string; body?: string };
  /** Loads again whatever lists the new device. */
  onUsed(): Promise<unknown>;
  children(pairing: Pairing): ComponentChildren;
}

/** Makes a code and shows it until that very code is used, whatever else signs in meanwhile. */
export function PairingCode({ create, success, onUsed, children }: Props) {
  const [pairing, setPairing] = useState<Pairing | null>(null);
  const [fates, setFates] = useState<Record<string, PairingFate>>({});
  const { run, busy, warning } = useAction();
  const fate = pairing && fates[pairing.id];

  async function check(): Promise<void> {
    if (!pairing || fate) return;
    const found = await getPairingFate(pairing.id);
    if (found.state === "waiting") return;
    setFates({ [pairing.id]: found });
    if (found.state === "used") await onUsed();
  }

  const renew = () => run(async () => setPairing(await create()));
  useEffect(() => void renew(), []);
  usePoll(check, POLL_MS, [pairing, fate]);

  if (fate?.usedBy) {
    return (
      <div role="status">
        <Blank icon={Check} {...success(fate.usedBy)} />
      </div>
    );
  }
  if (pairing && !fate && Date.parse(pairing.expiresAt) > now.value)
    return <>{children(pairing)}</>;
  if (!pairing && !warning) return <Loading />;
  return (
    <>
      {warning || <Blank icon={Hourglass} title={t.codeExpired} />}
      <button type="button" class="button primary" aria-disabled={busy} onClick={renew}>
        {t.newCode}
      </button>
    </>
  );
}
