// Draws a verdict, as the API sends it, check by check. The sentences come from graders/report.

import { html } from "../dom.js";
import { Plural, say } from "../words.js";
import { checkBody, checkItem } from "./check.js";
import { firstFailure, gistOf, stateOf } from "./results.js";
import { timelineView } from "./timeline.js";

const SOURCE_CHECK = "source"; // leads the checks of a file that does not load

/**
 * onLine(line) hears which line of the learner's code was selected, and onExplain(name) which check to explain.
 * `trial` is true for a Run, or "unjudged" for one with added faults. `unfinished` means that more checks will follow.
 */
export function renderVerdict(container, verdict, options = {}) {
  const timelines = new Map(verdict.history.map((timeline) => [timeline.check, timeline]));
  const unjudged = options.trial === "unjudged" && verdict.status === "passed";
  const parts = [html("h3", { class: "verdict-headline" }, headline(verdict, options))];
  if (verdict.status === "error") {
    parts.push(html("p", {}, say("The fault is ours or the exercise's, not your code's. It does not count against you.")));
  } else if (unjudged) {
    parts.push(verdict.checks.map((check) => checkBody(check, timelines.get(check.name), options)));
  } else {
    const lead = firstFailure(verdict) ?? (verdict.checks.length === 1 ? verdict.checks[0] : null);
    const ordered = ["failed", "passed", "skipped"].flatMap((state) =>
      verdict.checks.filter((check) => stateOf(check) === state),
    );
    const items = ordered.map((check) => checkItem(check, timelines.get(check.name), check === lead, options));
    parts.push(verdict.checks.length > 1 && !options.unfinished && meter(verdict.checks));
    parts.push(html("ul", { class: "checks" }, items));
  }
  container.replaceChildren(html("div", { class: `verdict is-${unjudged ? "recorded" : verdict.status}` }, parts));
}

export function renderTimeline(container, timeline, options = {}) {
  container.replaceChildren(html("div", { class: "verdict" }, timelineView(timeline, options)));
}

/** A sentence or two for a live region. */
export function summarize(verdict, options = {}) {
  const first = verdict.status === "failed" && firstFailure(verdict);
  return `${headline(verdict, options)}.${first ? " " + say("First failure: {message}", { message: gistOf(first) }) : ""}`;
}

function headline({ status, checks }, { trial, unfinished }) {
  if (unfinished) return say("A check failed. The others are still running");
  if (status === "error") return say("This could not be graded");
  if (trial === "unjudged") return status === "passed" ? say("What your code did (not judged)") : say("This run was stopped");
  if (trial) return status === "passed" ? say("This run passed") : say("This run failed");
  if (checks[0]?.name === SOURCE_CHECK && checks[1]?.skipped) return say("No check could run");
  if (checks.length === 1) return status === "passed" ? say("The check passed") : say("The check failed");
  const counts = { total: checks.length, passed: checks.filter((check) => check.passed).length };
  if (status === "passed") return say(Plural("total", "{total} check passed", "All {total} checks passed"), counts);
  return say(Plural("total", "{passed} of {total} check passed", "{passed} of {total} checks passed"), counts);
}

function meter(checks) {
  const cells = checks.map((check) => html("span", { class: `is-${stateOf(check)}` }));
  return html("div", { class: "verdict-meter", "aria-hidden": "true" }, cells);
}
