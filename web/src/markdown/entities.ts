/**
 * Stands in for the `entities` package (see vite.config.ts), whose table would be a fifth of the
 * first load although every browser has one. markdown-it passes one `&name;` at a time.
 */
export function decodeHTMLStrict(entity: string): string {
  if (!/^&#?\w+;$/.test(entity)) return entity;
  const page = new DOMParser().parseFromString(`<body>${entity}`, "text/html");
  const decoded = page.body.textContent;
  // HTML also decodes a known prefix, as in `&notit;`, which Markdown must leave alone.
  return decoded.length > 1 && decoded.endsWith(";") ? entity : decoded;
}
