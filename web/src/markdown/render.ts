import DOMPurify from "dompurify";
import MarkdownIt, { type Token } from "markdown-it";
import { t } from "../i18n";

const ALLOWED_TAGS =
  "p br hr h3 strong em s a code pre blockquote ul ol li table thead tbody tr th td".split(" ");

const parser = new MarkdownIt({ html: false, linkify: true, breaks: true });
const { escapeHtml } = parser.utils;

// A relative link would lead into the app itself, where a fragment can sign a device in.
parser.validateLink = (url) => /^(https?:\/\/|mailto:)/i.test(url);

// File names such as `setup.py` would otherwise become links to Paraguay.
parser.linkify.set({ fuzzyLink: false });

// Fetching an image would tell its host who read the question and when, so it becomes a link.
parser.renderer.rules.image = (tokens, index) => {
  const image = tokens[index] as Token;
  const address = escapeHtml(String(image.attrGet("src") ?? ""));
  return `<a href="${address}">${t.image}: ${escapeHtml(image.content) || address}</a>`;
};

parser.core.ruler.push("fit_the_page", ({ tokens }) => {
  for (const token of tokens) {
    // An agent's headings rank below the card's own, whatever level they claim.
    if (token.type.startsWith("heading_")) token.tag = "h3";
    // The Content-Security-Policy refuses the style attribute that aligns a table's cell.
    const style = token.attrGet("style");
    if (style) token.attrs = [["align", String(style).replace("text-align:", "")]];
  }
});

export function renderMarkdown(source: string): DocumentFragment {
  const fragment =
    DOMPurify.sanitize(parser.render(source), {
      ALLOWED_TAGS,
      ALLOWED_ATTR: ["href", "align", "start", "class"],
      RETURN_DOM_FRAGMENT: true,
    }) ?? new DocumentFragment();
  for (const link of fragment.querySelectorAll("a")) {
    link.target = "_blank";
    link.rel = "noopener noreferrer";
    link.title = link.href;
  }
  for (const block of fragment.querySelectorAll("p, li, h3")) block.setAttribute("dir", "auto");
  // A wide table scrolls sideways, which a keyboard can do only with the focus on it.
  for (const table of fragment.querySelectorAll("table")) table.tabIndex = 0;
  return fragment;
}

/** The opening words without their markup, for a row in a list. */
export function excerpt(source: string): string {
  const words = (token: Token): string =>
    token.children?.map(words).join("") ?? (token.type.endsWith("break") ? " " : token.content);
  return parser.parse(source.trim().slice(0, 300), {}).map(words).filter(Boolean).join(" ");
}
