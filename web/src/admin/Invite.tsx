import { useState } from "preact/hooks";
import type { Pairing } from "../api/types";
import { t } from "../i18n";
import { PublicUrlCommand } from "../settings/Pair";
import { PairingCode, PairingLink } from "../settings/PairingCode";
import { isolated } from "../team/names";
import { Callout } from "../ui/Callout";
import { Modal } from "../ui/Dialog";
import { type Person, postInvite } from "./api";
import { Select } from "./forms";
import { change, refresh } from "./state";
import { w } from "./words";

function Invitation({ name, pairing }: { name: string; pairing: Pairing }) {
  const { code, url, qr, problem } = pairing;
  return (
    <>
      {problem && (
        <Callout title={problem === "loopback" ? w.localTitle : t.pairProblems[problem].title}>
          <p>{t.pairProblems[problem].body}</p>
          <PublicUrlCommand />
        </Callout>
      )}
      <div class="pairing invitation">
        <img src={qr} alt={t.qrCode} width={184} height={184} />
        <p>{w.inviteHow(name)}</p>
        <PairingLink pairing={pairing} />
        {code && (
          <p>
            {w.orType(new URL(url).host)} <b>{code}</b>
          </p>
        )}
      </div>
    </>
  );
}

export function Invite({ person, onClose }: { person: Person; onClose(): void }) {
  const name = isolated(person.name);
  const [lasts, setLasts] = useState("10m");
  return (
    <Modal title={w.inviteOf(name)} onClose={onClose}>
      <div class="invite-lasts">
        <Select
          label={w.inviteLasts}
          options={Object.entries(w.inviteTimes)}
          value={lasts}
          onChange={setLasts}
        />
      </div>
      <PairingCode
        key={lasts}
        create={() => change(postInvite(person.name, lasts))}
        success={() => ({ title: t.paired(name) })}
        onUsed={refresh}
      >
        {(pairing) => <Invitation name={name} pairing={pairing} />}
      </PairingCode>
    </Modal>
  );
}
