// Triple quotes, and quotes between them, are inserted exactly as typed. If they were closed automatically as other
// quotes are, a learner who typed the closing three would get more than three.

import * as cm from "../../vendor/libraries.js";

// A comment or a string. One that is still open runs to the end of the text, or of its line.
const COMMENT_OR_STRING = /#.*|(?<triple>"""|''')(?:\\[^]|[^])*?(?<closing>\k<triple>|$)|(?<quote>["'])(?:\\.|.)*?(?:\k<quote>|(?=\n)|$)/g;

function endsInTripleQuotedString(code) {
  const last = [...code.matchAll(COMMENT_OR_STRING)].at(-1)?.groups;
  return Boolean(last?.triple && !last.closing);
}

/** It must come before `closeBrackets` among the editor's extensions. */
export const plainTripleQuotes = cm.EditorView.inputHandler.of((view, from, to, typed, insertion) => {
  if (from !== to || !['"', "'"].includes(typed)) return false;
  const before = view.state.sliceDoc(0, from);
  if (!endsInTripleQuotedString(before) && !endsInTripleQuotedString(before + typed)) return false;
  view.dispatch(insertion());
  return true;
});
