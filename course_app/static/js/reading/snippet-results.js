// What a snippet's run shows: its output, how it ended, and a timeline of its requests.

import { html } from "../dom.js";
import { renderTimeline } from "../verdict/index.js";
import { gistOf, withCode } from "../verdict/results.js";
import { say } from "../words.js";

const styles = html("link", { rel: "stylesheet", href: new URL("../../css/verdict.css", import.meta.url) });
await new Promise((resolve) => {
  styles.onload = styles.onerror = resolve;
  document.head.append(styles);
});

export function output({ checks: [check], history: [record] }) {
  const printed = (record?.prints ?? []).map((print) => print.text).join("").replace(/\n$/, "");
  const raised = record?.calls?.at(-1)?.outcome === "raised";
  const onlyRepeats = raised && check.exception === "other"; // the message says no more than the traceback does
  const block = (text, name) => html("pre", { class: name, tabindex: 0 }, html("samp", {}, text));
  return [
    html("p", { class: "eyebrow" }, say("Output of this run")),
    printed && block(printed),
    check.passed && !printed && html("p", { class: "small muted" }, say("It printed nothing.")),
    raised && block(check.traceback, "snippet-traceback"),
    !check.passed && !onlyRepeats && html("p", { class: "snippet-ending" }, withCode(check.message)),
  ].filter(Boolean);
}

export const errorMarks = ({ checks: [check] }) => (check.line ? [{ line: check.line, message: gistOf(check) }] : []);

export function timeline({ history: [record] }, options) {
  if (!record?.attempts?.length) return [];
  const picture = html("div");
  renderTimeline(picture, record, options);
  return [html("details", { open: record.duration > 0 }, html("summary", {}, say("Timeline")), picture)];
}
