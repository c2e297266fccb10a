import { brotliCompressSync } from "node:zlib";
import type { Plugin } from "vite";

/**
 * Puts a Brotli copy beside each script and style sheet. That is an eighth smaller than gzip, but
 * too slow to make for each request.
 */
export function brotliCopies(): Plugin {
  return {
    name: "brotli-copies",
    enforce: "post",
    generateBundle: {
      // Vite's own plugins still change the code in this hook.
      order: "post",
      handler(_options, bundle) {
        for (const file of Object.values(bundle)) {
          if (!/\.(js|css)$/.test(file.fileName)) continue;
          const source = brotliCompressSync(file.type === "chunk" ? file.code : file.source);
          this.emitFile({ type: "asset", fileName: `${file.fileName}.br`, source });
        }
      },
    },
  };
}
