import { build, type Plugin, type Rolldown } from "vite";

/** Fonts for other alphabets are fetched only by those who read them. */
const NEEDED_OFFLINE = /\.(js|css|svg)$|inter-latin-wght/;

/** Stands in index.html where the version goes. */
const PLACEHOLDER = "__VERSION__";

async function digest(text: string): Promise<string> {
  const hash = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));
  return new DataView(hash).getBigUint64(0).toString(16).padStart(16, "0");
}

/** Builds /sw.js, and gives it and the page one version, which changes whenever the app does. */
export function serviceWorker(): Plugin {
  return {
    name: "service-worker",
    enforce: "post",
    async generateBundle(_options, bundle) {
      const page = bundle["index.html"] as Rolldown.OutputAsset;
      const assets = Object.keys(bundle)
        .filter((name) => name.startsWith("assets/") && NEEDED_OFFLINE.test(name))
        .map((name) => `/${name}`)
        .sort();
      const version = await digest(`${page.source}${assets}`);
      page.source = String(page.source).replace(PLACEHOLDER, version);

      // A build of its own, since not every browser lets a worker import a shared chunk.
      const [{ output }] = (await build({
        configFile: false,
        logLevel: "warn",
        define: { BUILD: JSON.stringify({ version, files: ["/", "/icon.svg", ...assets] }) },
        build: { write: false, lib: { entry: "src/sw/main.ts", formats: ["iife"], name: "sw" } },
      })) as [Rolldown.RolldownOutput];
      this.emitFile({ type: "asset", fileName: "sw.js", source: output[0].code });
    },
  };
}
