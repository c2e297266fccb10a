import { LogOut, Monitor, Pencil, Send, Smartphone } from "lucide";
import { useState } from "preact/hooks";
import type { Device } from "../api/types";
import { t } from "../i18n";
import { formatMoment } from "../i18n/time";
import { push } from "../push/state";
import { testDevice } from "../state/devices";
import { useAction } from "../ui/action";
import { Icon } from "../ui/Icon";
import { Ago } from "../ui/Time";
import { Rename, SignOut } from "./DeviceDialogs";
import { w } from "./words";

/** Picks an icon by the device's name, which is the only sign of what kind of device it is. */
const HANDHELD = /phone|ipad|android|pixel|galaxy|celular|telem[oó]vel|tablet/i;

function PushResult({ subscribed, lastPush }: Pick<Device, "subscribed" | "lastPush">) {
  // Show "gone" only until there is a new subscription, and any other result only while subscribed.
  if (!lastPush || subscribed === (lastPush.result === "gone")) {
    return (
      <p class="state" data-state={subscribed ? "delivered" : "off"}>
        {subscribed ? w.noPushYet : w.pushIsOff}
      </p>
    );
  }
  const { result, status, reason, at } = lastPush;
  return (
    <p class="state" data-state={result}>
      <span>
        {w.pushResults[result]}
        {result !== "delivered" && status && ` (HTTP ${status})`} · <Ago at={at} />
        {reason && <bdi class="reason">{reason}</bdi>}
      </span>
    </p>
  );
}

export function DeviceRow({ device }: { device: Device }) {
  const [dialog, setDialog] = useState<"rename" | "signOut" | null>(null);
  const [unanswered, setUnanswered] = useState(false);
  const { run, busy, warning } = useAction();
  // This browser knows before the server does, as when it is offline.
  const subscribed = device.subscribed && (!device.current || push.value.status === "on");
  const close = () => setDialog(null);

  async function test(): Promise<void> {
    setUnanswered(false);
    setUnanswered(!(await testDevice(device)));
  }

  return (
    <li class="device" aria-label={device.name} data-current={device.current}>
      <span class="tile">
        <Icon of={HANDHELD.test(device.name) ? Smartphone : Monitor} />
      </span>
      <div class="device-about">
        <h4>
          <bdi>{device.name}</bdi> {device.current && <span class="chip">{w.thisDevice}</span>}
        </h4>
        <p>
          {w.pairedOn} <time dateTime={device.createdAt}>{formatMoment(device.createdAt)}</time>
        </p>
        {!device.current && (
          <p>
            {w.lastSeen} <Ago at={device.seenAt} />
          </p>
        )}
        <div role="status">
          <PushResult subscribed={subscribed} lastPush={device.lastPush} />
          {unanswered && <p class="warning">{t.noTestResult}</p>}
        </div>
        {warning}
      </div>
      <div class="device-actions">
        {subscribed && (
          <button type="button" class="quiet" aria-disabled={busy} onClick={() => run(test)}>
            <Icon of={Send} />
            {t.test}
          </button>
        )}
        <button type="button" class="quiet" onClick={() => setDialog("rename")}>
          <Icon of={Pencil} />
          {w.rename}
        </button>
        <button type="button" class="quiet" onClick={() => setDialog("signOut")}>
          <Icon of={LogOut} />
          {t.signOut}
        </button>
      </div>
      {dialog === "rename" && <Rename device={device} onClose={close} />}
      {dialog === "signOut" && <SignOut device={device} onClose={close} />}
    </li>
  );
}
