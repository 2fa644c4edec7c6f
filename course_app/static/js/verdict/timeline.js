// One run: the pictures that suit it, and the same in words.

import { html } from "../dom.js";
import { say } from "../words.js";
import { moment } from "./format.js";
import { lanes } from "./lanes.js";
import { loadChart } from "./load.js";
import { waterfall } from "./waterfall.js";

export function timelineView(recorded, options) {
  const timeline = { calls: [], attempts: [], steps: [], marks: [], ...recorded };
  if (!timeline.story.length) return null;
  const caption = timeline.load ? say("One client of the crowd") : null;
  return html(
    "div",
    { class: "timeline" },
    timeline.load && loadChart(timeline.load),
    timeline.steps.length ? lanes(timeline, options) : waterfall(timeline, caption, options),
    inWords(timeline),
  );
}

function inWords({ story, story_locale }) {
  const lines = story.map(({ kind, at, text }) =>
    html("li", { class: `is-${kind}` }, html("span", { class: "story-time" }, moment(at)), " ", html("span", { lang: story_locale }, text)),
  );
  return html(
    "details",
    { class: "verdict-more" },
    html("summary", {}, say("The timeline in words")),
    html("ol", { class: "story" }, lines),
  );
}
