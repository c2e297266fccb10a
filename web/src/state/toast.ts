import { signal } from "@preact/signals";
import type { Notice } from "../api/types";

/** The passing message: a notice that just came, or the question that was just settled here. */
export const toast = signal<{ notice: Notice } | { settledId: string } | null>(null);
