import { leaderOf, leaders } from "../bulk/grouping";
import { settled } from "../state/history";
import { route, show } from "../state/route";
import { isFresh, noteNewScene, STILL_MS } from "./guard";
import { isComposing } from "./typing";

const TEXT_FIELDS = "textarea, select, input[type=text], input[type=search], input[type^=date]";

/** A gap this long between two keys means that the person has stopped typing. */
const TYPING_PAUSE_MS = 1500;

/** A key that answers waits this long, in case it is the first letter of a word. */
const NEXT_KEY_MS = 350;

let typing: { field: HTMLElement; at: number; pressedEnter: boolean } | undefined;
let heldAnswer: number | undefined;
let lastCharacterAt = -Infinity;
let steppedTo: string | undefined;

/** Whether J or K led to this question, in which case the next key may well be another. */
export const wasSteppedTo = (id: string) => steppedTo === id;

function step(by: number): void {
  const { section, id } = route.value;
  if (section !== "inbox" && section !== "history") return;
  const list = section === "inbox" ? leaders.value : settled.value;
  const place = list.findIndex((question) => question.id === leaderOf(id));
  const next = list[place < 0 ? 0 : place + by];
  if (!next) return;
  steppedTo = next.id;
  show(section, next.id);
}

/** Controls name their own keys in `aria-keyshortcuts`, so a key does just what a click would. */
const controlFor = (keys: string) =>
  document.querySelector<HTMLElement>(`[aria-keyshortcuts~="${CSS.escape(keys)}"]`);

function activate(control: HTMLElement | null, event: KeyboardEvent): void {
  if (!control) return;
  event.preventDefault();
  if (control.matches("textarea, input")) control.focus();
  else control.click();
}

/**
 * A field can go while the person types in it, because its question ended or their Enter sent it.
 * Until they pause, their keys are neither shortcuts nor text for the next question's field.
 */
function isRestOfSentence({ timeStamp }: KeyboardEvent): boolean {
  if (!typing || typing.field.isConnected || timeStamp - typing.at > TYPING_PAUSE_MS) return false;
  // Someone who pressed Enter may well be done, so they wait no longer than the next card does.
  if (typing.pressedEnter && !isFresh()) return false;
  typing.at = timeStamp;
  noteNewScene();
  return true;
}

/** A key answers only if it stands alone. One with another just before or after is part of a word. */
function onCharacter(key: string, event: KeyboardEvent, followsAnother: boolean): void {
  const control = controlFor(key);
  if (!control?.matches("[data-answers]")) activate(control, event);
  else if (!followsAnother && !isFresh()) {
    event.preventDefault();
    heldAnswer = window.setTimeout(() => control.isConnected && control.click(), NEXT_KEY_MS);
  }
}

function onKeyDown(event: KeyboardEvent): void {
  const target = event.target as HTMLElement;
  const modified = event.ctrlKey || event.metaKey;
  const isCharacter = event.key.length === 1 && !modified;
  const key = isCharacter ? event.key.toUpperCase() : event.key;

  const followsAnother = event.timeStamp - lastCharacterAt < STILL_MS;
  if (key === "Escape" || (isCharacter && !event.repeat)) clearTimeout(heldAnswer);
  if (isCharacter) lastCharacterAt = event.timeStamp;
  // Escape or a shortcut such as Ctrl+Enter ends what the person was typing.
  if (key === "Escape" || modified) {
    typing = undefined;
    lastCharacterAt = -Infinity;
  } else if (isRestOfSentence(event)) {
    if (isCharacter || key === "Enter") event.preventDefault();
    return;
  } else if (target.matches(TEXT_FIELDS)) {
    typing = { field: target, at: event.timeStamp, pressedEnter: key === "Enter" };
  }
  if (event.defaultPrevented || isComposing(event) || document.querySelector("dialog[open]"))
    return;

  if (key === "Escape" && target.matches("[type=search]")) target.blur();
  else if (key === "Escape") target.closest<HTMLElement>(".card")?.focus();
  else if (key === "Enter" && modified && !event.repeat)
    activate(controlFor("Control+Enter"), event);
  else if (!isCharacter || event.altKey || target.matches(TEXT_FIELDS)) return;
  else if (key === "J" || key === "K") step(key === "J" ? 1 : -1);
  else if (!event.repeat) onCharacter(key, event, followsAnother);
}

export function startKeyboard(): void {
  addEventListener("keydown", onKeyDown);
  addEventListener("pointerdown", () => {
    steppedTo = undefined;
    typing = undefined;
  });
}
