// What the pages use of CodeMirror, jsdiff and Marked. hatch_build.py bundles it as static/vendor/libraries.js.
// To upgrade, run `deno update` in this folder and install the project again.
export {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
  closeCompletion,
  completionKeymap,
  ifNotIn,
  moveCompletionSelection,
  selectedCompletion,
} from "@codemirror/autocomplete";
export { defaultKeymap, history, historyKeymap, indentLess, indentMore, isolateHistory } from "@codemirror/commands";
export { globalCompletion, localCompletionSource, pythonLanguage } from "@codemirror/lang-python";
export { bracketMatching, HighlightStyle, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
export { highlightSelectionMatches, search, searchKeymap } from "@codemirror/search";
export { countColumn, EditorState, StateEffect, StateField } from "@codemirror/state";
export {
  Decoration,
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  showPanel,
  WidgetType,
} from "@codemirror/view";
export { tags } from "@lezer/highlight";
export { diffArrays } from "diff";
export { Lexer } from "marked";

// What go.js takes from this bundle. Python's support needs nearly all of it too.
export { completeFromList, snippetCompletion } from "@codemirror/autocomplete";
export {
  continuedIndent,
  delimitedIndent,
  flatIndent,
  foldInside,
  foldNodeProp,
  indentNodeProp,
  LanguageSupport,
  LRLanguage,
  syntaxTree,
} from "@codemirror/language";
export { IterMode, NodeWeakMap } from "@lezer/common";
export { styleTags } from "@lezer/highlight";
export { ContextTracker, ExternalTokenizer, LocalTokenGroup, LRParser } from "@lezer/lr";
