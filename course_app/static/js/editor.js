// The code editor of exercises and lesson snippets. It is heavy, so lessons import it only when asked to.

import * as cm from "../vendor/libraries.js";
import { completion } from "./editor/completion.js";
import { errorMarks, lineHighlight, setErrors, setHighlight } from "./editor/marks.js";
import { phrases } from "./editor/phrases.js";
import { python } from "./editor/python.js";
import { theme } from "./editor/theme.js";
import { touchKeys } from "./editor/touch-keys.js";
import { indentToNextStop, typeOverSelection } from "./editor/typing.js";
import { wrapping } from "./editor/wrapping.js";

/** What `createEditor` takes as its `language`. Only a page with Go in it loads Go's. */
export const loadLanguage = async (name) => (name === "go" ? (await import("./editor/go.js")).go : python);

export function createEditor(parent, { code, language, label, onChange, onRun, onSubmit, readOnly = false }) {
  // A lone surrogate cannot be sent as UTF-8.
  const getCode = () => view.state.doc.toString().toWellFormed();
  const view = new cm.EditorView({
    parent,
    doc: code,
    extensions: [
      cm.EditorView.cspNonce.of(document.querySelector('meta[name="csp-nonce"]').content),
      cm.EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      cm.EditorView.updateListener.of((update) => update.docChanged && onChange?.(getCode())),
      cm.lineNumbers(),
      // These look like plain spaces. No-break ones come with code pasted from documents, and wide ones from input methods.
      cm.highlightSpecialChars({ addSpecialChars: /[\u00a0\u2007\u202f\u3000]/ }),
      language.syntax,
      phrases,
      theme,
      wrapping,
      errorMarks,
      lineHighlight,
      readOnly ? cm.EditorState.readOnly.of(true) : editing(language, onRun, onSubmit),
    ],
  });

  return {
    getCode,
    /** Replaces the text, as one step of the undo history. */
    setCode(text) {
      const changes = { from: 0, to: view.state.doc.length, insert: text };
      const anchor = Math.min(view.state.selection.main.head, view.state.toText(text).length);
      view.dispatch({ changes, selection: { anchor }, annotations: cm.isolateHistory.of("full") });
    },
    /** Highlights one line, or none for null. With `scrollPage`, the page too moves to show it. */
    highlightLine(line, { scrollPage = false } = {}) {
      view.dispatch({ effects: setHighlight.of(line) });
      if (scrollPage) scrollPageTo(view, line);
      else scrollEditorTo(view, line);
    },
    /** Shows each {line, message} under its line, until that line is edited. */
    markErrors(errors) {
      view.dispatch({ effects: setErrors.of(errors) });
      scrollEditorTo(view, errors[0]?.line);
    },
    focus: () => view.focus(),
    destroy: () => view.destroy(),
  };
}

function editing(language, onRun, onSubmit) {
  const calling = (action) => () => {
    action?.();
    return Boolean(action);
  };
  return [
    cm.history(),
    cm.drawSelection(),
    cm.highlightActiveLine(),
    cm.highlightActiveLineGutter(),
    cm.highlightSelectionMatches(),
    cm.bracketMatching(),
    language.typing, // It must come before `closeBrackets`.
    cm.closeBrackets(),
    cm.indentOnInput(),
    cm.indentUnit.of(language.indent),
    cm.search({ top: true }),
    typeOverSelection,
    touchKeys(language.keys),
    completion(language.suggestions),
    cm.keymap.of([
      { key: "Mod-Enter", run: calling(onRun) },
      { key: "Shift-Mod-Enter", run: calling(onSubmit) },
      // CodeMirror lets a Tab that follows Escape move the focus, so this is no keyboard trap.
      { key: "Tab", run: indentToNextStop, shift: cm.indentLess },
      ...cm.closeBracketsKeymap,
      ...cm.defaultKeymap,
      ...cm.searchKeymap,
      ...cm.historyKeymap,
    ]),
  ];
}

function scrollPageTo(view, line) {
  view.dom.scrollIntoView({ block: "nearest" }); // Even if the line has been edited away, the button does something.
  if (!line || line > view.state.doc.lines) return;
  view.dispatch({ effects: cm.EditorView.scrollIntoView(view.state.doc.line(line).from, { yMargin: 80 }) });
}

/** Leaves the page where it is, which on a phone is at the result that is being read. */
function scrollEditorTo(view, line) {
  if (!line || line > view.state.doc.lines) return;
  const { top, bottom } = view.lineBlockAt(view.state.doc.line(line).from);
  const { scrollTop, clientHeight } = view.scrollDOM;
  if (top < scrollTop || bottom > scrollTop + clientHeight) view.scrollDOM.scrollTop = top - clientHeight / 3;
}
