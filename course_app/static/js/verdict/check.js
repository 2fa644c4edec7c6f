// One check: a line in the list, which opens to show what happened.

import { html } from "../dom.js";
import { say } from "../words.js";
import { gistOf, lessonUrl, lineButton, stateOf, titleOf, withCode } from "./results.js";
import { timelineView } from "./timeline.js";

// A longer race is easier to follow in its lanes than in a sentence.
const STEPS_WORTH_TELLING = 10;
const STATE_NAMES = { passed: say("Passed"), failed: say("Failed"), skipped: say("Not run") };

export function checkItem(check, timeline, open, options) {
  const state = stateOf(check);
  const heading = [
    html("span", { class: "check-icon", role: "img", "aria-label": `${STATE_NAMES[state]}:` }),
    html("span", { class: "check-title", lang: check.title_locale }, withCode(titleOf(check))),
    check.hidden && html("span", { class: "check-tag" }, say("hidden")),
    state === "skipped" && html("span", { class: "check-tag", "aria-hidden": "true" }, say("not run")),
  ];
  const item = html("li", { class: `check is-${state}`, "data-check": check.name });
  if (state !== "failed" && !timeline) {
    item.append(html("div", { class: "check-heading" }, heading));
    return item;
  }

  // The preview is one line, and an exception's text may end without a full stop.
  const line = state === "failed" && gistOf(check).replaceAll("\n", " · ");
  const preview = line && html("span", { class: "check-preview", lang: check.message_locale }, line);
  // A closed check is drawn when it is first opened, so that the first failure appears at once.
  const details = html("details", { open }, html("summary", { class: "check-heading" }, heading, preview));
  const draw = () => details.append(checkBody(check, timeline, options));
  if (open) draw();
  else details.addEventListener("toggle", draw, { once: true });
  item.append(details);
  return item;
}

export function checkBody(check, timeline, options) {
  return html(
    "div",
    { class: "check-body" },
    !check.passed && failure(check, timeline, options),
    // With attempts to look at, the exception is usually the learner's own last word, and the picture says more.
    check.traceback && !timeline?.attempts && html("pre", { class: "verdict-text" }, check.traceback.trimEnd()),
    timeline && timelineView(timeline, options),
    check.traceback && timeline?.attempts && foldedText(say("Traceback"), check.traceback),
    timeline?.prints && foldedText(say("Everything printed"), timeline.prints.map(({ text }) => text).join("")),
    check.hidden && !timeline && html("p", { class: "check-note" }, say("This check's scenario and timeline are hidden.")),
  );
}

function failure(check, timeline, { onLine, onExplain }) {
  const explain = { type: "button", class: "button small", on: { click: () => onExplain(check.name) } };
  const message = (timeline?.steps?.length > STEPS_WORTH_TELLING && check.gist) || check.message;
  return [
    html("p", { class: "check-message", lang: check.message_locale }, withCode(message)),
    html(
      "p",
      { class: "check-actions" },
      lineButton(check.line, onLine),
      onExplain && html("button", explain, say("Explain this")),
      check.see && html("a", { class: "button small", href: lessonUrl(check.see) }, say("Read the rule")),
    ),
  ];
}

function foldedText(name, text) {
  return html(
    "details",
    { class: "verdict-more" },
    html("summary", {}, name),
    html("pre", { class: "verdict-text", tabindex: 0, role: "group", "aria-label": name }, text),
  );
}
