import { signal } from "@preact/signals";

/** Opens the browser's own install dialog. Null where it offers none, or once it has been used. */
export const install = signal<(() => void) | null>(null);

/**
 * The link is made here and not in index.html because a browser may read only the first manifest
 * that it finds, and a page that holds a code for the Home Screen app needs one of its own.
 */
export function offerInstall(withCode: boolean): void {
  const link = document.createElement("link");
  link.rel = "manifest";
  // Without this a manifest is fetched with no cookies, and a sign-in proxy turns it away.
  link.crossOrigin = "use-credentials";
  link.href = withCode ? "/handoff.webmanifest" : "/manifest.webmanifest";
  document.head.append(link);

  addEventListener("beforeinstallprompt", (event) => {
    install.value = () => {
      install.value = null;
      void (event as Event & { prompt(): Promise<unknown> }).prompt();
    };
  });
  addEventListener("appinstalled", () => {
    install.value = null;
  });
}
