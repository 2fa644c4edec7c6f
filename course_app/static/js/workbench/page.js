// The exercise page: puts its parts together.

import { createEditor, loadLanguage } from "../editor.js";
import { addCopyButtons } from "../reading/copy.js";
import { say } from "../words.js";
import { connectActions } from "./actions.js";
import { Draft } from "./draft.js";
import { announce, byId, onClick } from "./elements.js";
import { offerHints } from "./hints.js";
import { offerHistory } from "./history.js";
import { makePanesResizable } from "./panes.js";
import { createResults } from "./results.js";
import { showSaving } from "./saving.js";
import { createScenario } from "./scenario.js";
import { offerSolutions } from "./solutions.js";
import { asInEditor, showWhetherSubmitted } from "./submitted.js";

const page = JSON.parse(byId("page-data").textContent);
const language = await loadLanguage(page.language);
const draft = new Draft(page);
let undoable = null; // the last reset or restore, as {before, after}

const editor = createEditor(byId("editor"), {
  code: draft.code,
  language,
  label: say("Your code. Press Escape, then Tab, to leave the editor."),
  onChange: (code) => draft.edit(code),
  onRun: () => actions.run(),
  onSubmit: () => actions.submit(),
});
draft.addEventListener("change", () => {
  if (draft.code !== editor.getCode()) editor.setCode(draft.code);
  byId("undo-notice").hidden = draft.code !== undoable?.after;
});

function replaceCode(code, reason, message) {
  const after = asInEditor(code);
  if (after === draft.code) return announce(say("The editor already holds that code."));
  undoable = { before: draft.code, after };
  byId("undo-message").textContent = message;
  draft.replace(after, reason);
  byId("undo").focus();
}

const results = createResults(page, draft, editor);
const submitted = showWhetherSubmitted(page, draft);
const actions = connectActions({ page, draft, results, submitted, scenario: createScenario(page) });
const onRestore = (code) => replaceCode(code, "restore", say("An earlier version is restored."));
offerHistory({ page, draft, onRestore, onRecall: actions.recall });
offerHints(page);
offerSolutions(page, draft, language);
showSaving(page, draft);
makePanesResizable();
addCopyButtons(byId("task"));
addCopyButtons(byId("code"));

onClick("reset", () => replaceCode(page.starter, "reset", say("The starter code is back.")));
onClick("undo", () => {
  draft.edit(undoable.before);
  editor.focus();
});
onClick("open-shortcuts", () => byId("shortcuts-dialog").showModal());
if (/Mac|iPhone|iPad/.test(navigator.userAgent)) {
  for (const key of document.querySelectorAll("[data-modifier]")) key.textContent = "⌘";
}
if (page.last_submission) actions.recall(page.last_submission.id);
