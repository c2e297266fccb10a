import { computed } from "@preact/signals";
import { createPager } from "./pager";
import { allQuestions, loadSettled } from "./questions";

export const historyPager = createPager(loadSettled);

export const settled = computed(() =>
  allQuestions()
    .filter((question) => question.status !== "pending")
    .sort((a, b) => Date.parse(b.settledAt ?? "") - Date.parse(a.settledAt ?? "")),
);
