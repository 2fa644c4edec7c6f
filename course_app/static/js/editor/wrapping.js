// The editor shares a laptop's width with two other panes, so long lines wrap. The rest of a wrapped line hangs
// deeper than its start, which keeps the indentation readable.

import * as cm from "../../vendor/libraries.js";

const DEEPEST_COLUMN = 20;

// Tab stops would move with the hanging indent, unless the tabs stand in a box of their own.
const leadingTabs = cm.Decoration.mark({ class: "cm-leading-tabs" });

const hangingIndent = cm.EditorView.decorations.compute(["doc"], ({ doc, tabSize }) => {
  const lines = Array.from({ length: doc.lines }, (_, index) => doc.line(index + 1));
  const indented = lines.filter(({ text }) => /^[ \t]/.test(text));
  return cm.Decoration.set(
    indented.flatMap(({ text, from }) => {
      const [indentation] = text.match(/^[ \t]+/);
      const columns = Math.min(cm.countColumn(indentation, tabSize), DEEPEST_COLUMN);
      const line = cm.Decoration.line({ attributes: { style: `--indent: ${columns}ch` } }).range(from);
      return indentation.includes("\t") ? [line, leadingTabs.range(from, from + indentation.length)] : line;
    }),
  );
});

export const wrapping = [
  cm.EditorView.lineWrapping,
  hangingIndent,
  cm.EditorView.theme({
    ".cm-content .cm-line": {
      "--hang": "calc(var(--indent, 0ch) + 2ch)",
      paddingLeft: "calc(var(--space-2) + var(--hang))",
      textIndent: "calc(-1 * var(--hang))",
    },
    ".cm-leading-tabs": { display: "inline-block", textIndent: "0", whiteSpace: "pre" },
    // On a phone nearly every line would wrap, and scrolling sideways reads better.
    "@media (width < 34rem)": {
      ".cm-content.cm-lineWrapping": { flexShrink: 0, whiteSpace: "pre" },
      ".cm-error-message": { maxWidth: "calc(100vw - 3rem)" },
    },
  }),
];
