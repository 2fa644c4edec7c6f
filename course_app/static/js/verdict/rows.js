// The waterfall's rows: a label on the left, and on the right a caption above shapes on the time scale.

import { html, svg } from "../dom.js";
import { InContext, say } from "../words.js";
import { badge, toneOf } from "./badge.js";
import { percent, seconds } from "./format.js";

const MIDDLE = 7;
const MOST_TICKS = 150;
const LABELS = {
  // Translators: This and the next six say what a call did. Each has room for about ten letters.
  called: say(InContext("timeline", "called")),
  printed: say(InContext("timeline", "printed")),
  returned: say(InContext("timeline", "returned")),
  raised: say(InContext("timeline", "error")),
  cancelled: say(InContext("timeline", "cancelled")),
  killed: say(InContext("timeline", "killed")),
  unfinished: say(InContext("timeline", "unfinished")),
};

export function row(line, context) {
  const { label, caption, shapes, attempts, tone, brief } = KINDS[line.kind](line, context);
  const content = [
    html("span", { class: "row-label" }, label),
    html(
      "span",
      { class: "row-track" },
      html("span", { class: "row-caption", style: { "--at": percent(context.place(line.at)) } }, html("span", {}, caption)),
      shapes && svg("svg", { "aria-hidden": "true" }, shapes),
    ),
  ];
  const item = html("li", { class: [`is-${line.kind}`, tone && `tone-${tone}`, brief && "is-brief"].filter(Boolean).join(" ") });
  const attributes = { class: "row", title: line.text.slice(0, 500) };
  item.append(
    attempts?.length ? context.select(html("button", attributes, content), { attempts }) : html("div", attributes, content),
  );
  return item;
}

const span = (kind, from, to) =>
  svg("line", { class: kind, x1: percent(from), x2: percent(to), y1: MIDDLE, y2: MIDDLE });
const tick = (kind, at, top = 1, bottom = 13) =>
  svg("line", { class: kind, x1: percent(at), x2: percent(at), y1: top, y2: bottom });
const dot = (at) => svg("circle", { class: "shape-dot", cx: percent(at), cy: MIDDLE, r: 5 });
const plain = (text) => html("span", {}, text);
const literal = (text) => html("code", {}, text);

const KINDS = {
  attempt({ index, wait }, { timeline, place }) {
    const attempt = timeline.attempts[index];
    const [start, end] = [place(attempt.start), place(attempt.end)];
    const resumed = wait && place(attempt.end + wait);
    const asked = attempt.retry_after && place(attempt.end + attempt.retry_after);
    const endless = attempt.outcome === "waiting" && timeline.calls[attempt.call].outcome === "unfinished";
    return {
      attempts: [index],
      tone: toneOf(attempt),
      label: [html("span", { class: "row-number" }, attempt.number), " ", badge(attempt)],
      caption: notes(attempt, wait),
      shapes: [
        asked ? [span("shape-asked", end, asked), tick("shape-asked-end", asked)] : null,
        wait ? [span("shape-wait", end, resumed), tick("shape-wait-end", resumed, MIDDLE - 1, 16)] : null,
        end > start && span("shape-attempt", start, end),
        endless && span("shape-endless", end, 1),
        dot(start),
      ],
    };
  },

  fold({ text, attempts = [] }, { timeline, place }) {
    const starts = attempts.map((index) => Math.round(place(timeline.attempts[index].start) * MOST_TICKS));
    const shapes = [...new Set(starts)].map((slot) => tick("shape-folded", slot / MOST_TICKS));
    return { attempts, label: "⋮", caption: plain(text), shapes };
  },

  end({ index }, { timeline: { calls, attempts }, place }) {
    const call = calls[index];
    // A call that sent nothing has no other row to show how long it took.
    const idle = call.end > call.start && !attempts.some((attempt) => attempt.call === index);
    return {
      brief: calls.length > 1,
      tone: call.outcome === "returned" ? "pass" : "fail",
      label: LABELS[call.outcome],
      caption: [call.title && plain(`${call.title}: `), call.text && literal(call.text)],
      shapes: [idle && span("shape-wait", place(call.start), place(call.end)), tick("shape-end", place(call.end))],
    };
  },

  call: ({ index }, { timeline }) => ({ label: LABELS.called, caption: literal(timeline.calls[index].label) }),
  print: ({ printed }) => ({ label: LABELS.printed, caption: literal(printed) }),
  mark: ({ at, index }, { timeline }) => ({ label: seconds(at), caption: plain(timeline.marks[index].label) }),
  broke: ({ at, text }) => ({ label: seconds(at), caption: text }),
};

function notes({ host, took, asked, effect }, wait) {
  const note = (kind, text) => text && [html("span", { class: `note-${kind}` }, text), " "];
  const facts = [note("host", host), note("took", took), note("effect", effect), note("asked", asked)];
  return [...facts, note("wait", wait && say("waited {time}", { time: seconds(wait) }))].filter(Boolean);
}
