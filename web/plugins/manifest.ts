import type { Plugin } from "vite";

const icon = (name: string, size: number, purpose = "any") => ({
  src: `/icon-${name}.png`,
  sizes: `${size}x${size}`,
  type: "image/png",
  purpose,
});

const APP = {
  id: "/",
  name: "askrelay",
  short_name: "askrelay",
  description: "Answer your agents' questions",
  scope: "/",
  display: "standalone",
  background_color: "#0d0e14",
  theme_color: "#0d0e14",
  icons: [icon("192", 192), icon("512", 512), icon("maskable", 512, "maskable")],
  launch_handler: { client_mode: "navigate-existing" },
};

/** Writes the two manifests that src/pwa/install.ts chooses between. */
export function manifests(): Plugin {
  const files = {
    "manifest.webmanifest": { ...APP, start_url: "/" },
    // With no `start_url`, an app starts at the address that it was installed from, code and all.
    "handoff.webmanifest": APP,
  };
  return {
    name: "manifests",
    generateBundle() {
      for (const [fileName, content] of Object.entries(files)) {
        this.emitFile({ type: "asset", fileName, source: JSON.stringify(content) });
      }
    },
  };
}
