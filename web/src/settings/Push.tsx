import { BellRing, EyeOff } from "lucide";
import type { Device } from "../api/types";
import { t } from "../i18n";
import { obstacle, push, switching, turnOff, turnOn } from "../push/state";
import { changeDevice } from "../state/devices";
import { useAction } from "../ui/action";
import { Callout } from "../ui/Callout";
import { HomeScreenSteps } from "../ui/HomeScreenSteps";
import { PublicUrlCommand } from "./Pair";
import { Switch } from "./Setting";
import { w } from "./words";

export function PushSwitch() {
  const { status, detail } = push.value;
  const problem = status === "on" || status === "off" ? null : t.pushProblems[status];
  return (
    <div>
      <Switch
        icon={BellRing}
        title={t.notifications}
        body={switching.value ? t.pushSwitching : status === "on" ? w.pushOn : w.pushOff}
        on={status === "on"}
        disabled={switching.value || obstacle() !== undefined}
        onChange={(on) => (on ? turnOn() : turnOff())}
      />
      {problem && (
        <Callout title={problem.title}>
          <p>{problem.body}</p>
          {detail && <p>{detail}</p>}
          {status === "insecure" && <PublicUrlCommand />}
          {status === "homeScreen" && <HomeScreenSteps last={t.stepOpenAndPair} />}
        </Callout>
      )}
    </div>
  );
}

export function HideText({ device }: { device?: Device }) {
  const { run, busy, warning } = useAction();
  return (
    <div>
      <Switch
        icon={EyeOff}
        {...w.hideText}
        on={device?.hideText ?? false}
        disabled={!device || busy}
        onChange={(hideText) => device && run(() => changeDevice(device.id, { hideText }))}
      />
      {warning}
    </div>
  );
}
