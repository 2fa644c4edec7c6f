// A student's code beside its verdict. Selecting an attempt highlights the line that sent it.

import { createEditor, loadLanguage } from "../editor.js";
import { renderVerdict } from "../verdict/index.js";
import { say } from "../words.js";

const { code, verdict, language: name } = JSON.parse(document.querySelector("#work").textContent);
const language = await loadLanguage(name);
const editor = createEditor(document.querySelector("#code"), { code, language, label: say("The student's code"), readOnly: true });
if (verdict) renderVerdict(document.querySelector("#verdict"), verdict, { onLine: editor.highlightLine });

// A comment's line can be chosen by its number in the code, or by answering an earlier comment.
function chooseLine(line) {
  document.querySelector("#line").value = line;
  if (line) editor.highlightLine(Number(line));
}

document.addEventListener("click", ({ target }) => {
  const number = target.closest("#code .cm-lineNumbers .cm-gutterElement");
  const button = target.closest("#comments [data-line]");
  if (number || button) chooseLine(number?.textContent ?? button.dataset.line);
  if (number || button?.hasAttribute("data-answers")) document.querySelector("#text").focus();
});
