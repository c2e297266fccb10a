import { t } from "../i18n";

// The Clipboard API exists only on HTTPS and localhost.
function copyOnPlainHttp(text: string): boolean {
  const fill = (event: ClipboardEvent) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  return copied;
}

/** Copies the text, and says on the button for a moment how that went. */
export async function copyFrom(button: HTMLElement, text: string): Promise<void> {
  let copied = true;
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    copied = copyOnPlainHttp(text);
  }
  button.textContent = copied ? t.copied : t.copyFailed;
  setTimeout(() => {
    button.textContent = t.copy;
  }, 1800);
}
