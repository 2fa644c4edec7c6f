// What needs no model: the history's diagnosis, and the lesson section that teaches the rule.

import { html } from "../dom.js";
import { lessonUrl, lineButton, titleOf, withCode } from "../verdict/results.js";

const HIDDEN = "This check's run is hidden. It tries a rule of the task with other values than the visible checks.";

export function explanation(check, timeline, readings, onLine) {
  const diagnosis = timeline?.diagnosis ?? [];
  const reading = readings[check.see ?? ""];
  const { line } = check;
  return html(
    "div",
    {},
    html("p", { class: "tutor-subject" }, "A closer look at: ", html("strong", {}, titleOf(check))),
    (diagnosis.length ? diagnosis : [check.message]).map((paragraph) => html("p", {}, withCode(paragraph))),
    check.hidden && html("p", {}, HIDDEN),
    line && onLine && html("p", {}, lineButton(line, onLine)),
    reading && readingCard(reading),
  );
}

function readingCard({ see, lesson, title, excerpt }) {
  return html(
    "div",
    { class: "tutor-reading" },
    html("p", {}, "Read ", html("a", { href: lessonUrl(see) }, title), title !== lesson && ` in “${lesson}”`),
    excerpt && html("p", { class: "muted" }, excerpt),
  );
}
