import { Ban, KeyRound, Plug } from "lucide";
import { useEffect, useState } from "preact/hooks";
import { Confirm } from "../admin/forms";
import { w as admin } from "../admin/words";
import { request, session } from "../api/http";
import type { Token } from "../api/types";
import { t } from "../i18n";
import { formatMoment } from "../i18n/time";
import { Setting } from "../settings/Setting";
import { isMakingToken, loadOwnTokens, ownTokens } from "../state/tokens";
import { isolated } from "../team/names";
import { Icon } from "../ui/Icon";
import { Ago } from "../ui/Time";
import { Make } from "./Make";
import { w } from "./words";

function Row({ token }: { token: Token }) {
  const { name, lastUsedAt, expiresAt, returnsTo, pending } = token;
  const [revoking, setRevoking] = useState(false);
  const revoke = () =>
    request("DELETE", `tokens?${new URLSearchParams({ name })}`).finally(loadOwnTokens);
  return (
    <li class="device own-token" aria-label={name} data-current="false">
      <span class="tile">
        <Icon of={KeyRound} />
      </span>
      <div class="device-about">
        <h4>
          <bdi>{name}</bdi> {pending > 0 && <span class="chip">{admin.pendingCount(pending)}</span>}
        </h4>
        <p>
          {lastUsedAt ? admin.lastUsed : admin.neverUsed} {lastUsedAt && <Ago at={lastUsedAt} />}
        </p>
        {expiresAt && <p>{w.expires(formatMoment(expiresAt))}</p>}
        {returnsTo && <p>OAuth · {returnsTo}</p>}
      </div>
      <div class="device-actions">
        <button type="button" class="quiet" onClick={() => setRevoking(true)}>
          <Icon of={Ban} />
          {admin.revoke}
        </button>
      </div>
      {revoking && (
        <Confirm
          title={admin.revokeIt(isolated(name))}
          confirm={admin.revoke}
          onConfirm={revoke}
          onClose={() => setRevoking(false)}
        >
          <p>{admin.revokeWhy}</p>
          {pending > 0 && <p class="warning">{admin.revokeCancels(pending)}</p>}
        </Confirm>
      )}
    </li>
  );
}

const setMaking = (on: boolean) => {
  isMakingToken.value = on;
};

/** The section of Settings with a person's own tokens. */
export function Own() {
  useEffect(() => () => setMaking(false), []);
  return (
    <section aria-labelledby="own-tokens">
      <h3 id="own-tokens" class="eyebrow">
        {w.title}
      </h3>
      <div class="group">
        {session.value?.personalTokens && (
          <div class="wide-action">
            <Setting icon={Plug} {...w.add}>
              <button type="button" class="button small" onClick={() => setMaking(true)}>
                {t.makeToken}
              </button>
            </Setting>
          </div>
        )}
        {ownTokens.value.length > 0 && (
          <ul>
            {ownTokens.value.map((token) => (
              <Row key={token.name} token={token} />
            ))}
          </ul>
        )}
      </div>
      {isMakingToken.value && <Make onClose={() => setMaking(false)} />}
    </section>
  );
}
