// Suggests names while the learner types: their own, the language's, and the commonest of the libraries on offer.

import * as cm from "../../vendor/libraries.js";

const NAME = /^\w*$/;
const optionsOf = (names) => [...new Set(names)].map((label) => ({ label }));

/**
 * After a dot, the members of what stands before it. Anywhere else, keywords. The editor does not know what a variable
 * holds, so it offers the `common` members for one: those of a response, for example.
 */
export const membersOrKeywords = ({ modules, common, keywords }) => (context) => {
  const word = context.matchBefore(/\w*/);
  const owner = context.matchBefore(/(\b[A-Za-z_]\w*|[)\]])\.\w*/)?.text.split(".")[0];
  if (!owner) {
    const isWanted = context.explicit || /^[a-z]/.test(word.text);
    return isWanted ? { from: word.from, options: optionsOf(keywords.split(" ")), validFor: NAME } : null;
  }
  const elsewhere = context.state.sliceDoc(0, word.from) + " " + context.state.sliceDoc(word.to);
  const names = Object.hasOwn(modules, owner)
    ? modules[owner].split(" ")
    : [...common.split(" "), ...(elsewhere.match(/(?<=\.)[A-Za-z_]\w*/g) ?? [])];
  return { from: word.from, options: optionsOf(names), validFor: NAME };
};

/** Nothing is selected at first, so that Enter starts a new line unless the learner has picked a suggestion. */
function acceptSelectedOrFirst(view) {
  if (!cm.selectedCompletion(view.state)) cm.moveCompletionSelection(true)(view);
  return cm.acceptCompletion(view);
}

/** It must come before the editor's other key bindings. */
export const completion = (sources) => [
  cm.autocompletion({
    override: sources,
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
