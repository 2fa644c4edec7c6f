// The tutor beneath a verdict: explains a failing check and, where the site has a model, takes questions.

import { api, inLanguage } from "../api.js";
import { html } from "../dom.js";
import { moment } from "../verdict/format.js";
import { firstFailure } from "../verdict/results.js";
import { say } from "../words.js";
import { chat } from "./chat.js";
import { explanation } from "./explanation.js";

/** Returns `{setVerdict(verdict or null, {trial}), explain(checkName)}`. */
export function mountTutor(container, { exercise, language }, { getCode, onLine }) {
  const path = `/api/tutor/${encodeURIComponent(exercise)}`;
  const explained = html("div", { class: "tutor-explanation", tabindex: -1 });
  const panel = html("section", { class: "tutor", hidden: true }, html("h3", {}, say("Tutor")), explained);
  container.replaceChildren(panel);

  let guide = { readings: {}, takes_questions: false };
  let verdict = null;
  let chosen = null;
  let unjudged = false;
  const timelineOf = (check) => verdict.history.find((timeline) => timeline.check === check.name);

  function draw() {
    explained.replaceChildren(chosen ? explanation(chosen, timelineOf(chosen), guide.readings, onLine) : "");
    explained.hidden = !chosen;
    panel.hidden = !chosen && !guide.takes_questions;
  }

  /** What the learner is asking about: their code, and the check that they chose or that failed first. */
  function context() {
    const check = verdict?.status !== "error" && (chosen ?? verdict?.checks.find(({ hidden }) => !hidden));
    if (!check) return { code: getCode() };
    const { story = [], load } = timelineOf(check) ?? {};
    const lines = story.map(({ at, text }) => `${moment(at)}: ${text.slice(0, 300)}`);
    const outcome = !check.passed ? "failed" : unjudged ? "unjudged" : "passed";
    const run = { check: check.name, outcome, message: check.message, story: load ? [load.text, ...lines] : lines };
    return { code: getCode(), run };
  }

  api("GET", inLanguage(path, language)).then(
    (reply) => {
      guide = reply;
      if (guide.takes_questions) panel.append(chat(inLanguage(`${path}/questions`, language), context));
      draw();
    },
    () => {}, // The explanation comes with the verdict, so it does without the guide.
  );

  return {
    setVerdict(next, { trial } = {}) {
      verdict = next;
      unjudged = trial === "unjudged";
      chosen = next?.status === "failed" ? firstFailure(next) : null;
      draw();
    },
    explain(name) {
      chosen = verdict?.checks.find((check) => check.name === name);
      draw();
      explained.focus({ preventScroll: true });
      panel.scrollIntoView({ block: "nearest" });
    },
  };
}
