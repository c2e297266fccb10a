/** Filled in by plugins/worker.ts. */
declare const BUILD: { version: string; files: string[] };

export const { version, files } = BUILD;

export const worker = self as unknown as ServiceWorkerGlobalScope;
