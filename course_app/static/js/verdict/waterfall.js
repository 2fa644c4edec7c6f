// A run against time, a row for each event, so that events which share an instant never cover one another.

import { html, svg } from "../dom.js";
import { say } from "../words.js";
import { timeAxis } from "./axis.js";
import { percent } from "./format.js";
import { selection } from "./inspector.js";
import { row } from "./rows.js";
import { timeScale } from "./scale.js";

export function waterfall(timeline, caption, options) {
  const scale = timeScale(instants(timeline));
  const select = selection(timeline, options);
  const rows = (lines) => lines.map((line) => row(line, { timeline, place: scale.place, select }));
  const lanes = [...Map.groupBy(drawnLines(timeline), (line) => line.lane ?? "")];
  lanes.sort(([a], [b]) => !a - !b);
  const bands = lanes.map(([lane, lines]) =>
    html(
      "div",
      { class: lane ? "waterfall-lane" : null },
      lane && html("p", { class: "lane-name" }, say("Caller {name}", { name: lane })),
      html("ol", {}, rows(lines)),
    ),
  );
  const isTimeless = scale.ticks.length === 1 && timeline.attempts.length > 1;
  return html(
    "figure",
    { class: "waterfall", "aria-label": caption ?? say("Timeline") },
    caption && html("figcaption", {}, caption),
    timeAxis(scale.ticks, scale.place),
    html("div", { class: "waterfall-rows" }, backdrop(timeline, scale), bands),
    isTimeless && html("p", { class: "picture-note" }, say("No time passed: all of this happened at one instant.")),
    scale.cuts.length > 0 && html("p", { class: "picture-note" }, say("The shaded period is not to scale.")),
    timeline.attempts.length > 0 && html("p", { class: "picture-note" }, say("Select an attempt to see what was sent.")),
  );
}

function instants({ story, calls, attempts }) {
  return [
    ...story.map((line) => line.at),
    ...calls.flatMap((call) => [call.start, call.end]),
    ...attempts.flatMap(({ start, end, retry_after }) => [start, end, end + (retry_after ?? 0)]),
  ];
}

/** A wait is drawn on its attempt's row. A call like the one before it needs no row of its own. */
function drawnLines({ story, calls }) {
  const repeats = ({ index, lane }) => !lane && calls[index].label === calls[index - 1]?.label;
  return story.filter((line) => line.kind !== "wait" && !(line.kind === "call" && repeats(line)));
}

function backdrop({ story }, { place, ticks, cuts }) {
  const rule = (share, kind) => svg("line", { class: kind, x1: percent(share), x2: percent(share), y2: "100%" });
  return svg(
    "svg",
    { class: "waterfall-backdrop", "aria-hidden": "true" },
    cuts.map((share) => rule(share, "rule-cut")),
    ticks.map((at) => rule(place(at), "rule-tick")),
    story.filter(({ kind }) => kind === "mark" || kind === "broke").map(({ at, kind }) => rule(place(at), `rule-${kind}`)),
  );
}
