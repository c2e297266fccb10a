import { batch, signal } from "@preact/signals";
import { persist } from "../api/retry";
import { openSocket } from "../api/socket";
import { noticesPager, receiveNotices } from "./notices";
import { flushOutbox } from "./outbox";
import { loadPending, receivePresence, receiveQuestion, removeQuestion } from "./questions";
import { toast } from "./toast";

/** `live` means more than an open socket: the list has been loaded since it opened. */
export const connection = signal<"connecting" | "live" | "reconnecting" | "offline">("connecting");

/** How many times the list has been loaded. What else may have missed events follows it. */
export const syncCount = signal(0);

/** Keeps the state in step with the server until the returned function is called. */
export function startSync(): () => void {
  let latest = 0;

  function showDropped(): void {
    connection.value = navigator.onLine ? "reconnecting" : "offline";
  }

  async function resync(): Promise<void> {
    const mine = ++latest;
    const wanted = () => mine === latest;
    flushOutbox();
    try {
      await persist(loadPending, wanted, () => wanted() && showDropped());
    } catch {
      return showDropped();
    }
    if (!wanted()) return;
    batch(() => {
      connection.value = "live";
      syncCount.value++;
    });
    void noticesPager.refresh();
  }

  const close = openSocket({
    resync,
    dropped() {
      latest++;
      showDropped();
    },
    question: receiveQuestion,
    waiting: receivePresence,
    removed: removeQuestion,
    notice(notice) {
      receiveNotices([notice]);
      toast.value = { notice };
    },
  });
  flushOutbox();

  return () => {
    latest++;
    close();
  };
}
