import { defineConfig } from "vite";

export default defineConfig({
  build: {
    outDir: "../services/realtime/askrelay_realtime/web",
    emptyOutDir: true,
    // The Content-Security-Policy refuses fonts and scripts given as data: addresses.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
  },
});
