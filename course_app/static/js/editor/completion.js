// Suggests names while the learner types: their own, Python's, and the commonest of the libraries on offer.

import * as cm from "../../vendor/libraries.js";

const MODULE_MEMBERS = {
  asyncio: "CancelledError create_task gather run sleep timeout wait_for",
  httpx: "AsyncClient Client HTTPError HTTPStatusError Timeout TimeoutException TransportError delete get post put",
  json: "JSONDecodeError dumps loads",
  random: "choice randint random uniform",
  requests: "ConnectionError HTTPError JSONDecodeError RequestException Session Timeout delete exceptions get post put",
  threading: "Event Lock Thread",
  time: "monotonic sleep time",
  uuid: "uuid4",
};
// The editor does not know what a variable holds. In this course it is most often a response or a database.
const COMMON_MEMBERS = "commit content execute fetchall fetchone get headers json raise_for_status rollback rowcount status_code text";
const KEYWORDS = "and as assert async await break continue elif else except finally lambda not pass raise return with yield";

const NAME = /^\w*$/;
const optionsOf = (names) => [...new Set(names)].map((label) => ({ label }));

/** After a dot, the members of what stands before it. Anywhere else, keywords. */
function membersOrKeywords(context) {
  const word = context.matchBefore(/\w*/);
  const owner = context.matchBefore(/(\b[A-Za-z_]\w*|[)\]])\.\w*/)?.text.split(".")[0];
  if (!owner) {
    const isWanted = context.explicit || /^[a-z]/.test(word.text);
    return isWanted ? { from: word.from, options: optionsOf(KEYWORDS.split(" ")), validFor: NAME } : null;
  }
  const elsewhere = context.state.sliceDoc(0, word.from) + " " + context.state.sliceDoc(word.to);
  const names = Object.hasOwn(MODULE_MEMBERS, owner)
    ? MODULE_MEMBERS[owner].split(" ")
    : [...COMMON_MEMBERS.split(" "), ...(elsewhere.match(/(?<=\.)[A-Za-z_]\w*/g) ?? [])];
  return { from: word.from, options: optionsOf(names), validFor: NAME };
}

/** Nothing is selected at first, so that Enter starts a new line unless the learner has picked a suggestion. */
function acceptSelectedOrFirst(view) {
  if (!cm.selectedCompletion(view.state)) cm.moveCompletionSelection(true)(view);
  return cm.acceptCompletion(view);
}

/** It must come before the editor's other key bindings. */
export const completion = [
  cm.autocompletion({
    override: [
      cm.localCompletionSource,
      cm.globalCompletion,
      cm.ifNotIn(["String", "FormatString", "Comment"], membersOrKeywords),
    ],
    selectOnOpen: false,
    defaultKeymap: false,
    icons: false,
  }),
  cm.keymap.of([
    { key: "Tab", run: acceptSelectedOrFirst },
    // It leaves the key unhandled, so that Escape and then Tab leaves the editor even while the list is open.
    { key: "Escape", run: (view) => void cm.closeCompletion(view) },
    ...cm.completionKeymap,
  ]),
];
