import { build, type Plugin, type Rolldown } from "vite";

/**
 * Builds the page on which a person lets a host connect by OAuth. As a second entry of the app's
 * build it would split the app's first load into shared chunks, and the service worker would cache
 * it. So it has a build of its own, and is listed after that worker's plugin.
 */
export function consentPage(): Plugin {
  return {
    name: "consent-page",
    enforce: "post",
    async generateBundle(_options, bundle) {
      const { output } = (await build({
        configFile: false,
        logLevel: "warn",
        build: {
          write: false,
          assetsInlineLimit: 0,
          modulePreload: { polyfill: false },
          rolldownOptions: { input: "consent.html" },
        },
      })) as Rolldown.RolldownOutput;
      // The fonts are the app's too.
      for (const file of output.filter(({ fileName }) => !(fileName in bundle))) {
        const source = file.type === "chunk" ? file.code : file.source;
        this.emitFile({ type: "asset", fileName: file.fileName, source });
      }
    },
  };
}
