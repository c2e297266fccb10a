import { Download, Users, Volume2 } from "lucide";
import { session } from "../api/http";
import { t } from "../i18n";
import { push } from "../push/state";
import { install } from "../pwa/install";
import { QuietSettings } from "../quiet/lazy";
import { syncCount } from "../state/connection";
import { loadOwn, own } from "../state/destinations";
import { devices, loadDevices } from "../state/devices";
import { href } from "../state/route";
import { setSound, soundOn } from "../state/sound";
import { loadOwnTokens, ownTokens } from "../state/tokens";
import { Loading } from "../ui/Blank";
import { lazy } from "../ui/lazy";
import { usePoll } from "../ui/poll";
import { DeviceRow } from "./DeviceRow";
import { Pair } from "./Pair";
import { HideText, PushSwitch } from "./Push";
import { Setting, Switch } from "./Setting";
import { w } from "./words";

const POLL_MS = 10_000;

const Destinations = lazy(async () => (await import("../destinations/Own")).Own, { quiet: true });
const Tokens = lazy(async () => (await import("../tokens/Own")).Own, { quiet: true });
const Account = lazy(async () => (await import("../signOn/parts")).Account, { quiet: true });

export function Settings() {
  const failing = usePoll(loadDevices, POLL_MS, [syncCount.value, push.value]);
  usePoll(loadOwn, POLL_MS, [syncCount.value]);
  usePoll(loadOwnTokens, POLL_MS, [syncCount.value]);
  const list = devices.value;
  const hasDestinations = !!(own.value?.destinations.length || own.value?.bots.length);
  return (
    <div class="page settings">
      <div class="list-head">
        <h2>{t.sections.settings}</h2>
      </div>
      <section aria-labelledby="this-device">
        <h3 id="this-device" class="eyebrow">
          {w.thisDevice}
        </h3>
        <div class="group">
          <PushSwitch />
          <HideText device={list?.find(({ current }) => current)} />
          <Switch icon={Volume2} {...w.sound} on={soundOn.value} onChange={setSound} />
          {install.value && (
            <Setting icon={Download} {...w.installApp}>
              <button type="button" class="button small" onClick={install.value}>
                {w.install}
              </button>
            </Setting>
          )}
        </div>
      </section>
      <QuietSettings />
      <section aria-labelledby="devices">
        <h3 id="devices" class="eyebrow">
          {w.devices}
        </h3>
        <div class="group">
          <Pair />
          {list ? (
            <ul>
              {list.map((device) => (
                <DeviceRow key={device.id} device={device} />
              ))}
            </ul>
          ) : (
            <Loading failing={failing} />
          )}
        </div>
      </section>
      {session.value?.signOn && <Account />}
      {hasDestinations && <Destinations />}
      {(session.value?.personalTokens || ownTokens.value.length > 0) && <Tokens />}
      {session.value?.person.admin && (
        <section aria-labelledby="team">
          <h3 id="team" class="eyebrow">
            {w.team}
          </h3>
          <div class="group wide-action">
            <Setting icon={Users} {...w.manageTeam}>
              <a class="button small" href={href("admin")}>
                {w.openAdmin}
              </a>
            </Setting>
          </div>
        </section>
      )}
    </div>
  );
}
