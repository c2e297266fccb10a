import { Keyboard } from "lucide";
import { t } from "../i18n";
import { Dialog } from "../ui/Dialog";

const SHORTCUTS: [string, ...string[]][] = [
  [t.keys.move, "J", "K"],
  [t.keys.yesNo, t.yes.charAt(0), "N"],
  [t.keys.pick, "1–9"],
  [t.keys.confirm, "C"],
  [t.keys.reply, "R"],
  [t.addNote, "A"],
  [t.keys.decline, "D"],
  [t.keys.edit, "E"],
  [t.moreTime, "M"],
  [t.keys.send, "Ctrl/⌘ + Enter"],
  [t.keys.leave, "Esc"],
  [t.keys.sections, "I", "H", "U", ","],
  [t.selectSeveral, "X"],
  [t.search, "/"],
  [t.shortcuts, "?"],
];

export function Shortcuts() {
  return (
    <Dialog title={t.shortcuts} icon={Keyboard} shortcut="?">
      <dl class="shortcuts">
        {SHORTCUTS.map(([action, ...keys]) => (
          <div key={action}>
            <dt>{action}</dt>
            <dd>
              {keys.map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
