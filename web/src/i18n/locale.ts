/** The first of the browser's languages that the app speaks, with its region for dates. */
export const locale = navigator.languages.find((tag) => /^(en|pt)(-[a-z]{2})?$/i.test(tag)) ?? "en";
