import { defineConfig } from "vite";
import { brotliCopies } from "./plugins/brotli.ts";
import { consentPage } from "./plugins/consent.ts";
import { manifests } from "./plugins/manifest.ts";
import { serviceWorker } from "./plugins/worker.ts";

export default defineConfig({
  plugins: [manifests(), serviceWorker(), consentPage(), brotliCopies()],
  resolve: { alias: { entities: "/src/markdown/entities.ts" } },
  build: {
    outDir: "../services/realtime/askrelay_realtime/web",
    emptyOutDir: true,
    // The Content-Security-Policy refuses fonts and scripts given as data: addresses.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    // Minifying strips the notices that the bundled libraries' licences ask to have kept.
    license: { fileName: "licenses.txt" },
  },
});
