// What became of an attempt, at a glance.

import { html } from "../dom.js";

export function toneOf({ outcome, status }) {
  if (outcome !== "response") return "warn";
  return status < 400 ? "pass" : "fail";
}

export function badge(attempt) {
  return html("span", { class: `badge ${toneOf(attempt)}` }, attempt.badge);
}
