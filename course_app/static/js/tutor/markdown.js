// A model's markdown as elements. They are built from the parser's tokens, so HTML in the text stays text, and
// nothing is ever loaded from an address that the model names.

import { Lexer } from "../../vendor/libraries.js";
import { html } from "../dom.js";

export const renderMarkdown = (text) => render(Lexer.lex(text));

const render = (tokens) => tokens.flatMap((token) => BUILDERS[token.type]?.(token) ?? token.raw);
const wrapIn = (tag) => ({ tokens }) => html(tag, {}, render(tokens));
const tableRow = (cells, tag) => html("tr", {}, cells.map(wrapIn(tag)));

const BUILDERS = {
  space: () => [],
  def: () => [],
  text: ({ tokens, text }) => (tokens ? render(tokens) : text),
  escape: ({ text }) => text,
  image: ({ text }) => text,
  paragraph: wrapIn("p"),
  heading: wrapIn("h4"),
  blockquote: wrapIn("blockquote"),
  strong: wrapIn("strong"),
  em: wrapIn("em"),
  del: wrapIn("s"),
  br: () => html("br"),
  hr: () => html("hr"),
  codespan: ({ text }) => html("code", {}, text),
  code: ({ text }) => html("pre", {}, text),
  list: ({ ordered, start, items }) => html(ordered ? "ol" : "ul", { start: ordered && start }, items.map(wrapIn("li"))),
  table: ({ header, rows }) => html("table", {}, tableRow(header, "th"), rows.map((cells) => tableRow(cells, "td"))),
  link: ({ href, tokens }) =>
    /^https?:\/\//i.test(href) ? html("a", { href, target: "_blank", rel: "noreferrer" }, render(tokens)) : render(tokens),
};
