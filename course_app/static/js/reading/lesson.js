// Sets up a lesson's interactive parts. The editor, the timeline and the explorer are fetched only when they are needed.

import { addCopyButtons } from "./copy.js";
import { followOutline } from "./outline.js";
import { setUpQuiz } from "./quiz.js";
import { setUpSnippet } from "./snippet.js";
import { showDefinitions } from "./terms.js";

const page = document.querySelector(".lesson");

addCopyButtons(page);
followOutline(page);
showDefinitions(page);
for (const form of page.querySelectorAll(".quiz")) setUpQuiz(form, page.dataset.lesson);
for (const element of page.querySelectorAll(".snippet")) setUpSnippet(element, page.dataset.lesson);
for (const form of page.querySelectorAll(".explorer")) {
  import("./explorer.js").then(({ setUpExplorer }) => setUpExplorer(form));
}
