import { QrCode } from "lucide";
import { useState } from "preact/hooks";
import { createPairing } from "../api/devices";
import { session } from "../api/http";
import type { Pairing } from "../api/types";
import { t } from "../i18n";
import { loadDevices } from "../state/devices";
import { Callout } from "../ui/Callout";
import { Copyable } from "../ui/Copyable";
import { Modal } from "../ui/Dialog";
import { PairingCode, PairingLink } from "./PairingCode";
import { Setting } from "./Setting";
import { w } from "./words";

/** The command works only on the server's machine, which a teammate cannot reach. */
export function PublicUrlCommand() {
  if (!session.value?.person.admin) return <p>{w.leaveToOperator}</p>;
  return <Copyable text="askrelay serve --public-url https://…" />;
}

function Code({ pairing }: { pairing: Pairing }) {
  const { code, url, qr, problem } = pairing;
  return (
    <>
      {problem && (
        <Callout title={t.pairProblems[problem].title}>
          <p>{t.pairProblems[problem].body}</p>
          <PublicUrlCommand />
        </Callout>
      )}
      <div class="pairing">
        <img src={qr} alt={t.qrCode} width={208} height={208} />
        <p>{w.pairHow(new URL(url).host)}</p>
        {code && <Copyable text={code} />}
        <p>{w.pairByLink}</p>
        <PairingLink pairing={pairing} />
      </div>
    </>
  );
}

export function Pair() {
  const [open, setOpen] = useState(false);
  return (
    <div class="wide-action">
      <Setting icon={QrCode} {...w.addDevice}>
        <button type="button" class="button small primary" onClick={() => setOpen(true)}>
          {w.pairPhone}
        </button>
      </Setting>
      {open && (
        <Modal title={w.pairPhone} onClose={() => setOpen(false)}>
          <PairingCode
            create={createPairing}
            success={(device) => ({ title: t.paired(device), body: w.pairedBody })}
            onUsed={loadDevices}
          >
            {(pairing) => <Code pairing={pairing} />}
          </PairingCode>
        </Modal>
      )}
    </div>
  );
}
