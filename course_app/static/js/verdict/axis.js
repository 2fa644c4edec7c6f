import { html } from "../dom.js";
import { percent, seconds } from "./format.js";

/** Labels for the times in `ticks`. The words beside each picture carry the same times for screen readers. */
export function timeAxis(ticks, place) {
  // All labels have the unit of the first step, unless time was cut and a label lies far beyond it.
  const text = (at) => seconds(at, at <= 10 * ticks[1] ? ticks[1] : at);
  const label = (at) => html("span", { style: { "--at": percent(place(at)) } }, text(at));
  return html("div", { class: "time-axis", "aria-hidden": "true" }, ticks.map(label));
}
