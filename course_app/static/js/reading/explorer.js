// The backoff explorer: each wait of one client, and the load that the whole crowd puts on the server.

import { html, svg } from "../dom.js";
import { percent } from "../verdict/format.js";
import { roundTimes } from "../verdict/scale.js";
import { say } from "../words.js";
import { JITTERS, load, randomStream, slotLength, waits } from "./backoff.js";

const PLOT = { top: 18, height: 150 }; // pixels

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
// Always in seconds, as the sliders are, so that any two labels can be compared.
const seconds = (amount) => say("{amount} s", { amount }).replace(" ", "\u00a0");

export function setUpExplorer(form) {
  let roll = 1;

  function draw() {
    const { jitter, ...sliders } = Object.fromEntries(new FormData(form));
    const policy = { jitter, ...Object.fromEntries(Object.entries(sliders).map(([name, text]) => [name, Number(text)])) };
    const crowd = Array.from({ length: policy.clients }, (_, client) => waits(policy, randomStream(roll, client)));
    const slots = load(policy, crowd);
    const peak = Math.max(...slots.values());

    for (const label of form.querySelectorAll("[data-shows]")) {
      const name = label.dataset.shows;
      label.textContent = name === "base" || name === "cap" ? seconds(policy[name]) : policy[name];
    }
    form.elements.roll.disabled = jitter === "none";
    form.querySelector(".explorer-formula").textContent = `wait = ${JITTERS[jitter].formula}`;
    form.querySelector(".explorer-charts").replaceChildren(
      title(say("One client’s waits."), jitter !== "none" && say("The pale band is what each could have been.")),
      waitChart(policy, crowd[0]),
      title(say("Clients that retry in each {time}.", { time: seconds(slotLength(policy)) }), jitter !== "none" && say("Dotted: without jitter.")),
      loadChart(policy, slots, peak),
    );
    form.querySelector(".explorer-summary").replaceChildren(
      figure(say("Most clients retrying at once:"), say("{done} of {total}", { done: peak, total: policy.clients })),
      figure(say("Average time to the last attempt:"), seconds(sum(crowd.map(sum)) / policy.clients)),
    );
  }

  form.addEventListener("input", draw);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.elements.roll.addEventListener("click", () => {
    roll += 1;
    draw();
  });
  draw();
}

const figure = (label, value) => html("span", {}, label, " ", html("strong", {}, value), " ");

const title = (text, legend) => html("p", { class: "explorer-title" }, text, " ", html("span", {}, legend));

function waitChart(policy, drawn) {
  const [shortest, longest] = [waits(policy, () => 0), waits(policy, () => 1)];
  const share = (wait) => percent(wait / Math.max(...longest));
  const rows = drawn.map((wait, index) => {
    const band = { x: share(shortest[index]), width: share(longest[index] - shortest[index]), height: "100%" };
    const bars = svg(
      "svg",
      { "aria-hidden": "true" },
      svg("rect", { class: "possible", rx: 2, ...band }),
      svg("rect", { class: "drawn", rx: 2, y: "25%", height: "50%", width: share(wait) }),
    );
    return html("li", {}, say("Wait {number}", { number: index + 1 }), " ", bars, html("b", {}, seconds(wait)));
  });
  return html("ol", { class: "explorer-waits" }, rows);
}

function loadChart(policy, slots, peak) {
  const unjittered = load(policy, [waits({ ...policy, jitter: "none" }, () => 0)]);
  const width = Math.ceil(Math.max(...slots.keys(), ...unjittered.keys()) * 1.03 + 1); // in slots
  const [top, duration] = [policy.clients, width * slotLength(policy)];
  const bars = [...slots].map(([slot, clients]) => `M${slot} ${top}v${-clients}h1v${clients}`);
  const ghosts = [...unjittered.keys()].map((slot) => `M${slot + 0.5} ${top}v${-policy.clients}`);
  const rule = (y) => svg("line", { x1: 0, x2: "100%", y1: y, y2: y });
  const floor = PLOT.top + PLOT.height;
  const ticks = roundTimes(duration).map((at) => {
    const place = at / duration;
    return svg("text", { x: percent(place), y: floor + 18, "text-anchor": at ? "middle" : "start" }, seconds(at));
  });
  return svg(
    "svg",
    { class: "explorer-load", role: "img", "aria-label": say("Retries over time. The peak is {peak}.", { peak }) },
    svg("text", { y: PLOT.top - 6 }, say("All clients")),
    [PLOT.top, PLOT.top + PLOT.height / 2, floor].map(rule),
    svg(
      "svg",
      { y: PLOT.top, height: PLOT.height, viewBox: `0 0 ${width} ${top}`, preserveAspectRatio: "none" },
      policy.jitter !== "none" && svg("path", { class: "unjittered", d: ghosts.join("") }),
      svg("path", { class: "retries", d: bars.join("") }),
    ),
    ticks,
  );
}
