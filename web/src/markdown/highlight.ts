import hljs from "highlight.js/lib/common";

export function highlight(code: HTMLElement, language: string): void {
  if (!hljs.getLanguage(language)) return;
  // highlight.js escapes the text, and adds only spans with classes.
  code.innerHTML = hljs.highlight(code.textContent, { language, ignoreIllegals: true }).value;
}
