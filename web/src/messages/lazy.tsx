import { MessageCircle } from "lucide";
import { translated } from "../i18n";
import { draftOf } from "../state/drafts";
import { Icon } from "../ui/Icon";
import { lazy, usePrefetch } from "../ui/lazy";
import {
  draftKey,
  type Late,
  type Target,
  unsentMessages,
  unsentTo,
  writingTo,
  writtenOn,
} from "./state";

const parts = () => import("./parts");
const quiet = true;

const Thread = lazy(async () => (await parts()).Thread, { quiet });
const Outbox = lazy(async () => (await parts()).Outbox, { quiet });
const Composer = lazy(async () => (await parts()).Composer, { quiet });

const w = translated({
  en: { message: "Message", write: (name: string) => `Message ${name}`, late: "Send as a message" },
  pt: {
    message: "Mensagem",
    write: (name) => `Mensagem para ${name}`,
    late: "Enviar como mensagem",
  },
});

/** The dialog in which a message is written, and the sending of those that wait. */
export function Messages() {
  usePrefetch(parts);
  const target = writingTo.value;
  return (
    <>
      {unsentMessages.ids.value.length > 0 && <Outbox />}
      {target && <Composer key={target.id} target={target} late={target.late} />}
    </>
  );
}

/** What was written on a question or a notice, if anything was. */
export function ThreadIfAny({ target, version }: { target: Target; version?: number }) {
  const hasAny = version || writtenOn.value.includes(target.id) || unsentTo(target.id).length > 0;
  return hasAny ? <Thread target={target} version={version} /> : null;
}

export function WriteButton({ target }: { target: Target }) {
  const { text, files } = draftOf(draftKey(target.id));
  return (
    <button
      type="button"
      class="quiet write-button"
      aria-label={w.write(target.name)}
      title={w.write(target.name)}
      data-draft={Boolean(text?.trim() || files)}
      onClick={() => {
        writingTo.value = target;
      }}
    >
      <Icon of={MessageCircle} />
      <span>{w.message}</span>
    </button>
  );
}

/** Offers what a person had answered or typed, for a question that ended without it. */
export function SendOnButton({ target, late }: { target: Target; late: Late }) {
  return (
    <button
      type="button"
      class="button small"
      onClick={() => {
        writingTo.value = { ...target, late };
      }}
    >
      <Icon of={MessageCircle} />
      {w.late}
    </button>
  );
}
