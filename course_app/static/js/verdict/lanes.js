// A race or a crash: a lane for each caller, with the steps running down the page in the order that they happened.

import { html, svg } from "../dom.js";
import { InContext, say } from "../words.js";
import { badge } from "./badge.js";
import { percent, seconds } from "./format.js";
import { selection } from "./inspector.js";

const ROOMY_COLUMNS = 3;

export function lanes(timeline, options) {
  const { story } = timeline; // A line with no lane, such as the set-up, lies across the lanes.
  const columns = shareColumns(story);
  const columnOf = (lane) => columns.findIndex((names) => names.includes(lane));
  const centre = (lane) => percent((columnOf(lane) + 0.5) / columns.length);
  const select = selection(timeline, options);

  let previous = { lane: null, at: 0 };
  const items = story.map((line) => {
    const handsOver = line.lane && previous.lane && line.lane !== previous.lane;
    const column = line.lane ? columnOf(line.lane) + 1 : "1 / -1";
    const item = html(
      "li",
      { class: `is-${line.kind}`, style: { "--column": column } },
      line.at > previous.at && html("span", { class: "lanes-clock" }, say("at {time}", { time: seconds(line.at) })),
      handsOver && handover(centre(previous.lane), centre(line.lane)),
      card(line, timeline, select),
    );
    previous = { lane: line.lane ?? previous.lane, at: line.at };
    return item;
  });

  const heading = (names) => html("span", {}, names.length > 3 ? `${names[0]}, ${names[1]}, …` : names.join(", "));
  const lifeline = ([name]) => svg("line", { x1: centre(name), x2: centre(name), y2: "100%" });
  const sheet = html(
    "div",
    { class: "lanes-sheet", style: { "--lanes": columns.length || 1 } },
    html("div", { class: "lanes-names", "aria-hidden": "true" }, columns.map(heading)),
    svg("svg", { class: "lanes-lifelines", "aria-hidden": "true" }, columns.map(lifeline)),
    html("ol", {}, items),
  );
  return html("figure", { class: "lanes", "aria-label": say("The callers' steps, in order"), tabindex: 0 }, sheet);
}

/** The callers in each column. Once the width is used up, a newcomer takes the column of one that has finished. */
function shareColumns(story) {
  const lastLines = new Map(story.map(({ lane }, position) => [lane, position]));
  const columns = [];
  story.forEach(({ lane }, position) => {
    if (!lane || columns.some((names) => names.includes(lane))) return;
    const free = columns.filter((names) => lastLines.get(names.at(-1)) < position);
    const idlest = free.toSorted((a, b) => lastLines.get(a.at(-1)) - lastLines.get(b.at(-1)))[0];
    if (idlest && columns.length >= ROOMY_COLUMNS) idlest.push(lane);
    else columns.push([lane]);
  });
  return columns.toSorted(([a], [b]) => a.localeCompare(b));
}

/** The moment when one caller stops and another runs. */
const handover = (from, to) =>
  svg(
    "svg",
    { class: "lanes-handover", "aria-hidden": "true" },
    svg("line", { x1: from, x2: to, y2: "100%" }),
    svg("circle", { cx: to, cy: "100%", r: 3 }),
  );

function card({ kind, lane, text, index, attempts }, timeline, select) {
  const button = (subject, ...content) => select(html("button", { class: "lanes-card" }, content), subject);
  if (kind === "attempt") {
    const { request, effect, host } = timeline.attempts[index];
    const [method, path = ""] = request ? request.split(" ", 2) : [say(InContext("timeline", "connect"))];
    const target = `${method} ${host ?? ""}${path.slice(0, 60)}`.trim();
    const note = effect && html("span", { class: "note-effect" }, effect);
    return button({ attempts: [index] }, lane ? `${lane}: ${target} ` : `${target} `, badge(timeline.attempts[index]), " ", note);
  }
  if (attempts) return button({ attempts }, text);
  const step = kind === "step" ? timeline.steps[index] : null;
  if (step?.detail || step?.line) {
    const literal = (name, content) => content && html("code", { class: name }, content);
    const facts = [literal(null, step.detail), literal("lanes-values", step.values), literal("lanes-found", step.found)];
    return button({ step }, step.title, facts);
  }
  return html("div", { class: `lanes-card ${step?.kind === "killed" ? "is-fatal" : ""}` }, text);
}
