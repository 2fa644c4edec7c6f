// Draws a verdict, as the API sends it, check by check. The sentences come from graders/report.

import { html } from "../dom.js";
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
    parts.push(html("p", {}, "The fault is ours or the exercise's, not your code's. It does not count against you."));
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
  return `${headline(verdict, options)}.${first ? ` First failure: ${gistOf(first)}` : ""}`;
}

function headline({ status, checks }, { trial, unfinished }) {
  if (unfinished) return "A check failed. The others are still running";
  if (status === "error") return "This could not be graded";
  if (trial === "unjudged") return status === "passed" ? "What your code did (not judged)" : "This run was stopped";
  if (trial) return `This run ${status}`;
  if (checks[0]?.name === SOURCE_CHECK && checks[1]?.skipped) return "No check could run";
  if (checks.length === 1) return `The check ${status}`;
  if (status === "passed") return `All ${checks.length} checks passed`;
  return `${checks.filter((check) => check.passed).length} of ${checks.length} checks passed`;
}

function meter(checks) {
  const cells = checks.map((check) => html("span", { class: `is-${stateOf(check)}` }));
  return html("div", { class: "verdict-meter", "aria-hidden": "true" }, cells);
}
