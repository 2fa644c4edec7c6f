// The editor's look, in the site's own tokens, so it follows light and dark with no script.

import * as cm from "../../vendor/libraries.js";

const { tags } = cm;
const tint = (token, percent) => `color-mix(in srgb, var(${token}) ${percent}%, transparent)`;
const markedIn = (token) => ({ backgroundColor: tint(token, 11), boxShadow: `inset 3px 0 var(${token})` });

const frame = cm.EditorView.theme({
  "&": { backgroundColor: "var(--editor-bg, var(--code-bg))", color: "var(--code-text)", fontSize: "0.8125rem" },
  "&.cm-focused": { outline: "none" },
  "&.cm-focused .cm-gutters": { boxShadow: "inset 2px 0 var(--focus)" },
  ".cm-scroller": { fontFamily: "var(--font-mono)", fontVariantLigatures: "none", lineHeight: "1.6" },
  ".cm-content": { padding: "var(--space-3) 0" },
  ".cm-line": { paddingRight: "var(--space-2)" },
  ".cm-gutters": { border: "none", backgroundColor: "var(--editor-bg, var(--code-bg))", color: "var(--text-muted)" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "2.5rem", padding: "0 var(--space-2)" },
  ".cm-cursor": { borderLeft: "2px solid var(--accent)" },
  ".cm-activeLine, .cm-activeLineGutter": { backgroundColor: "transparent" },
  "&.cm-focused .cm-activeLine, &.cm-focused .cm-activeLineGutter": { backgroundColor: tint("--text", 4) },
  ".cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground": {
    background: "var(--selection)",
  },
  ".cm-selectionMatch, &.cm-focused .cm-matchingBracket": { backgroundColor: tint("--accent", 14) },
  ".cm-specialChar": { color: "var(--fail)" },

  "&.cm-editor .cm-line.cm-error-line": markedIn("--fail"),
  "&.cm-editor .cm-line.cm-highlighted-line": markedIn("--info"),
  ".cm-error-message": {
    padding: "var(--space-1) var(--space-3) var(--space-2)",
    backgroundColor: "var(--fail-soft)",
    boxShadow: "inset 3px 0 var(--fail)",
    color: "var(--fail)",
    font: "var(--text-sm)/1.4 var(--font-sans)",
    whiteSpace: "pre-wrap",
  },

  ".cm-panels": { backgroundColor: "var(--bg)", color: "var(--text)" },
  ".cm-panels-top": { borderBottom: "1px solid var(--border)" },
  ".cm-panels-bottom": { borderTop: "none" },
  ".cm-tooltip": { border: "1px solid var(--border-strong)", backgroundColor: "var(--surface)", color: "var(--text)" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { fontFamily: "var(--font-mono)" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "var(--space-1) var(--space-2)" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": { background: "var(--selection)", color: "var(--text)" },
  ".cm-textfield, .cm-button": {
    minHeight: "1.75rem",
    border: "1px solid var(--border-strong)",
    borderRadius: "var(--radius)",
    background: "var(--surface)",
    fontSize: "var(--text-sm)",
  },
  ".cm-searchMatch": { backgroundColor: tint("--spark", 18) },
  ".cm-searchMatch-selected": { outline: "1px solid var(--spark)" },
});

const syntax = cm.HighlightStyle.define([
  { tag: tags.comment, color: "var(--code-comment)" },
  { tag: [tags.keyword, tags.null, tags.bool], color: "var(--code-keyword)" },
  { tag: [tags.string, tags.character], color: "var(--code-string)" },
  { tag: [tags.number, tags.escape], color: "var(--code-number)" },
  {
    tag: [tags.function(tags.variableName), tags.function(tags.propertyName), tags.className, tags.typeName, tags.meta],
    color: "var(--code-function)",
  },
  { tag: tags.operator, color: "var(--code-operator)" },
]);

export const theme = [frame, cm.syntaxHighlighting(syntax)];
