// Python in the editor: its syntax, its quotes, and the names to suggest.

import * as cm from "../../vendor/libraries.js";
import { membersOrKeywords } from "./completion.js";

const NAMES = {
  modules: {
    asyncio: "CancelledError create_task gather run sleep timeout wait_for",
    httpx: "AsyncClient Client HTTPError HTTPStatusError Timeout TimeoutException TransportError delete get post put",
    json: "JSONDecodeError dumps loads",
    random: "choice randint random uniform",
    requests: "ConnectionError HTTPError JSONDecodeError RequestException Session Timeout delete exceptions get post put",
    threading: "Event Lock Thread",
    time: "monotonic sleep time",
    uuid: "uuid4",
  },
  common: "commit content execute fetchall fetchone get headers json raise_for_status rollback rowcount status_code text",
  keywords: "and as assert async await break continue elif else except finally lambda not pass raise return with yield",
};

// A comment or a string. One that is still open runs to the end of the text, or of its line.
const COMMENT_OR_STRING = /#.*|(?<triple>"""|''')(?:\\[^]|[^])*?(?<closing>\k<triple>|$)|(?<quote>["'])(?:\\.|.)*?(?:\k<quote>|(?=\n)|$)/g;

function endsInTripleQuotedString(code) {
  const last = [...code.matchAll(COMMENT_OR_STRING)].at(-1)?.groups;
  return Boolean(last?.triple && !last.closing);
}

// Triple quotes, and quotes between them, are inserted exactly as typed. If they were closed automatically as other
// quotes are, a learner who typed the closing three would get more than three.
const plainTripleQuotes = cm.EditorView.inputHandler.of((view, from, to, typed, insertion) => {
  if (from !== to || !['"', "'"].includes(typed)) return false;
  const before = view.state.sliceDoc(0, from);
  if (!endsInTripleQuotedString(before) && !endsInTripleQuotedString(before + typed)) return false;
  view.dispatch(insertion());
  return true;
});

export const python = {
  syntax: cm.pythonLanguage,
  indent: "    ",
  keys: `()[]{}:"=_`,
  suggestions: [
    cm.localCompletionSource,
    cm.globalCompletion,
    cm.ifNotIn(["String", "FormatString", "Comment"], membersOrKeywords(NAMES)),
  ],
  typing: plainTripleQuotes,
};
