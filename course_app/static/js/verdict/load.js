// A crowd's retries as the server feels them, above what the same crowd would do with full jitter.

import { html, svg } from "../dom.js";
import { say } from "../words.js";
import { timeAxis } from "./axis.js";
import { seconds } from "./format.js";
import { roundTimes } from "./scale.js";

export function loadChart({ width, moment, yours, jittered, text }) {
  const peak = Math.max(...yours, ...jittered);
  const end = width * yours.length;
  return html(
    "figure",
    { class: "load" },
    html("figcaption", {}, say("Load on the server: retries within {time}", { time: seconds(moment) })),
    bars(say("Your code"), "load-yours", yours, peak),
    bars(say("With full jitter"), "load-jittered", jittered, peak),
    timeAxis(roundTimes(end), (at) => at / end),
    html("p", { class: "picture-note" }, text),
  );
}

/** Both charts share `peak`, so that their heights compare. */
function bars(name, kind, counts, peak) {
  const bar = (height, x) => height > 0 && svg("rect", { x: x + 0.08, y: peak - height, width: 0.84, height });
  const frame = { viewBox: `0 0 ${counts.length} ${peak}`, preserveAspectRatio: "none", "aria-hidden": "true" };
  return html(
    "div",
    { class: `load-chart ${kind}` },
    html("p", {}, html("strong", {}, name), " ", say("peak {count}", { count: Math.max(...counts) })),
    svg("svg", frame, counts.map(bar)),
  );
}
