// What a key puts into the text.

import * as cm from "../../vendor/libraries.js";

/** Acts as a typed character does, so a bracket is closed, or wraps the selection. */
export function type(view, text) {
  const { from, to } = view.state.selection.main;
  const insertion = () =>
    view.state.update(view.state.replaceSelection(text), { scrollIntoView: true, userEvent: "input.type" });
  const handlers = view.state.facet(cm.EditorView.inputHandler);
  if (!handlers.some((handle) => handle(view, from, to, text, insertion))) view.dispatch(insertion());
}

/** Chromium would give the new text the old text's colour in a style attribute, which the page's policy forbids. */
export const typeOverSelection = cm.EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    if (inputType !== "insertText" || view.state.selection.main.empty || !data) return false;
    type(view, data);
    return true;
  },
});

export function indentToNextStop(view) {
  const { doc, selection, tabSize } = view.state;
  if (!selection.main.empty) return cm.indentMore(view);
  const line = doc.lineAt(selection.main.head);
  const column = cm.countColumn(line.text, tabSize, selection.main.head - line.from);
  const unit = view.state.facet(cm.indentUnit);
  view.dispatch(view.state.replaceSelection(unit.slice(column % unit.length)), { scrollIntoView: true, userEvent: "input" });
  return true;
}
