import { computed, useSignalEffect } from "@preact/signals";
import {
  Archive,
  Bell,
  ChevronLeft,
  Inbox as InboxIcon,
  Settings as SettingsIcon,
  Users,
} from "lucide";
import { useLayoutEffect } from "preact/hooks";
import type { Session } from "../api/types";
import { t } from "../i18n";
import { Messages } from "../messages/lazy";
import { startPush } from "../push/state";
import { QuietBanner } from "../quiet/lazy";
import { connection } from "../state/connection";
import { pendingCount } from "../state/inbox";
import { MOST_COUNTED, unreadCount } from "../state/notices";
import { startOpeningCards } from "../state/opening";
import { receipts } from "../state/receipts";
import { href, route } from "../state/route";
import { startSync } from "../state/sync";
import { AwayBanner } from "../team/lazy";
import { Icon } from "../ui/Icon";
import { lazy, usePrefetch } from "../ui/lazy";
import { Account } from "./Account";
import { History } from "./History";
import { Inbox } from "./Inbox";
import { Notices } from "./Notices";
import { Reload } from "./Reload";
import { Shortcuts } from "./Shortcuts";
import { Toast } from "./Toast";

const settingsCode = () => import("../settings/Settings");

const SCREENS = {
  inbox: Inbox,
  history: History,
  notices: Notices,
  settings: lazy(async () => (await settingsCode()).Settings),
  admin: lazy(async () => (await import("../admin/Admin")).Admin),
};

const unreadBadge = computed(() =>
  unreadCount.value > MOST_COUNTED ? `${MOST_COUNTED}+` : unreadCount.value,
);

const TABS = [
  { section: "inbox", icon: InboxIcon, key: "I", count: pendingCount },
  { section: "history", icon: Archive, key: "H", count: null },
  { section: "notices", icon: Bell, key: "U", count: unreadBadge },
  { section: "admin", icon: Users, key: undefined, count: null },
  { section: "settings", icon: SettingsIcon, key: ",", count: null },
] as const;

function Tabs({ session: { team, person } }: { session: Session }) {
  const tabs = TABS.filter(({ section }) => section !== "admin" || (team && person.admin));
  return (
    <nav class="tabs" aria-label={t.navigation}>
      {tabs.map(({ section, icon, key, count }) => (
        <a
          key={section}
          href={href(section)}
          aria-current={route.value.section === section ? "page" : undefined}
          aria-keyshortcuts={key}
        >
          <Icon of={icon} />
          {t.sections[section]} {count?.value ? <span class="badge">{count.value}</span> : null}
          {section === "inbox" && receipts.value.length > 0 && (
            <span class="news" role="img" aria-label={t.repliesToSee} />
          )}
        </a>
      ))}
    </nav>
  );
}

export function Shell({ session }: { session: Session }) {
  const { section, id } = route.value;
  const Screen = SCREENS[section];

  usePrefetch(settingsCode);
  useLayoutEffect(startSync, []);
  useLayoutEffect(startOpeningCards, []);
  useLayoutEffect(startPush, []);
  useSignalEffect(() => {
    if (pendingCount.value > 0) document.title = `(${pendingCount.value}) askrelay`;
    return () => {
      document.title = "askrelay";
    };
  });

  return (
    <div class="shell">
      <header class="bar" data-open={id !== null}>
        {id && (
          <a class="back" href={href(section)} aria-label={t.backTo(t.sections[section])}>
            <Icon of={ChevronLeft} />
            {t.sections[section]}
          </a>
        )}
        <span class="brand">
          <img src="/icon.svg" alt="" width={26} height={26} />
          askrelay
        </span>
        <span class="connection" role="status" data-connection={connection.value}>
          {t.connection[connection.value]}
        </span>
        <Reload />
        <Shortcuts />
        <Account session={session} />
        <Toast />
      </header>
      <Tabs session={session} />
      {session.person.awayUntil && <AwayBanner />}
      {session.quietHours && <QuietBanner />}
      <Messages />
      <main>
        <h1 class="unseen">askrelay</h1>
        <Screen />
      </main>
    </div>
  );
}
