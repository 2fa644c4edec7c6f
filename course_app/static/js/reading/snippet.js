// A snippet that the reader can run, edit and reset.

import { api } from "../api.js";
import { html } from "../dom.js";
import { say } from "../words.js";
import { signInLink } from "./account.js";
import { copy } from "./copy.js";
import { snippetEdits } from "./snippet-edits.js";

export function setUpSnippet(element, lesson) {
  const part = (name) => element.querySelector(`.snippet-${name}`);
  const button = (action) => element.querySelector(`[data-action="${action}"]`);
  const listing = part("code").firstElementChild;
  const original = { code: listing.textContent, output: [...part("output").childNodes] };
  const edits = snippetEdits(lesson, element.dataset.snippet);
  let editor = null;

  const code = () => editor?.getCode() ?? original.code;
  const showProblem = (...words) => part("output").replaceChildren(html("p", { class: "snippet-ending" }, words));

  async function openEditor() {
    const { createEditor, loadLanguage } = await import("../editor.js");
    const language = await loadLanguage(element.dataset.language);
    if (editor) return;
    listing.remove();
    editor = createEditor(part("code"), {
      code: original.code,
      language,
      label: say("Code of Snippet {number}", { number: element.dataset.snippet }),
      onChange: (code) => edits.write(code === original.code ? null : code),
      onRun: actions.run,
    });
    [button("edit").hidden, button("reset").hidden] = [true, false];
  }

  async function edit() {
    await openEditor();
    editor.focus();
  }

  async function restoreEdits() {
    const kept = edits.read();
    if (!kept.length) return;
    await openEditor();
    kept.forEach(editor.setCode); // If there are two, Undo leads from the second to the first.
    part("output").replaceChildren(html("p", { class: "small muted" }, say("This is your edit. Reset brings back the original.")));
  }

  function reset() {
    editor.setCode(original.code); // as a step that can be undone
    editor.markErrors([]);
    part("output").replaceChildren(...original.output);
    part("timeline").replaceChildren();
  }

  async function run() {
    if (element.ariaBusy === "true") return;
    element.ariaBusy = "true";
    try {
      // Visitors may run a snippet only as it is written.
      const body = { lesson, snippet: element.dataset.snippet, ...(code() !== original.code && { code: code() }) };
      const [verdict, results] = await Promise.all([
        api("POST", "/api/runs", body, { retries: 2 }),
        import("./snippet-results.js"),
      ]);
      part("output").replaceChildren(...results.output(verdict));
      part("timeline").replaceChildren(...results.timeline(verdict, { onLine: (line) => editor?.highlightLine(line) }));
      editor?.markErrors(results.errorMarks(verdict));
    } finally {
      element.ariaBusy = null;
    }
  }

  const reporting = (action) => async () => {
    try {
      await action();
    } catch (error) {
      part("timeline").replaceChildren();
      if (error.status === 401) showProblem(signInLink(element, say("Sign in to run your own code.")), " ", say("Your changes are kept."));
      else showProblem(error.name === "ApiError" ? error.message : say("Part of this page could not be loaded. Reload it."));
    }
  };
  const actions = { run: reporting(run), edit: reporting(edit), reset, copy: () => copy(button("copy"), code()) };
  for (const [name, action] of Object.entries(actions)) button(name).addEventListener("click", action);
  reporting(restoreEdits)();
}
