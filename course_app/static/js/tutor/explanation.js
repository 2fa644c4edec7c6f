// What needs no model: the history's diagnosis, and the lesson section that teaches the rule.

import { html } from "../dom.js";
import { lessonUrl, lineButton, titleOf, withCode } from "../verdict/results.js";
import { say, sayAround } from "../words.js";

const HIDDEN = say("This check's run is hidden. It tries a rule of the task with other values than the visible checks.");

export function explanation(check, timeline, readings, onLine) {
  const [paragraphs, lang] = timeline?.diagnosis?.length
    ? [timeline.diagnosis, timeline.diagnosis_locale]
    : [[check.message], check.message_locale];
  const reading = readings[check.see ?? ""];
  const { line } = check;
  const subject = html("strong", { lang: check.title_locale }, titleOf(check));
  return html(
    "div",
    {},
    html("p", { class: "tutor-subject" }, sayAround("A closer look at: {check}", { check: subject })),
    paragraphs.map((paragraph) => html("p", { lang }, withCode(paragraph))),
    check.hidden && html("p", {}, HIDDEN),
    line && onLine && html("p", {}, lineButton(line, onLine)),
    reading && readingCard(reading),
  );
}

function readingCard({ see, lesson, title, excerpt }) {
  const values = { section: html("a", { href: lessonUrl(see) }, title), lesson };
  return html(
    "div",
    { class: "tutor-reading" },
    html("p", {}, title === lesson ? sayAround("Read {section}", values) : sayAround("Read {section} in “{lesson}”", values)),
    excerpt && html("p", { class: "muted" }, excerpt),
  );
}
