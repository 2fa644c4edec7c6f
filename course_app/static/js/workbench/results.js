// The results pane, and what a verdict marks in the editor.

import { mountTutor } from "../tutor/panel.js";
import { renderVerdict, summarize } from "../verdict/index.js";
import { firstFailure, gistOf } from "../verdict/results.js";
import { say } from "../words.js";
import { followLine } from "./diff.js";
import { announce, byId } from "./elements.js";
import { formatTime } from "./times.js";

const KEPT = say("Your code is still in the editor.");

export function createResults(page, draft, editor) {
  let gradedCode = null;
  // A verdict's lines are those of the code that was graded, which the learner may have edited since.
  const lineNow = (line) => followLine(line, gradedCode, draft.code);
  const onLine = (line, options) => editor.highlightLine(lineNow(line), options);
  const tutor = page.has_tutor ? mountTutor(byId("tutor"), page, { getCode: editor.getCode, onLine }) : null;
  const noteEdits = () => (byId("edited-since").hidden = gradedCode === null || gradedCode === draft.code);
  draft.addEventListener("change", noteEdits);

  function show(verdict, code, { source, trial = false, unfinished = false }) {
    gradedCode = code;
    setActivity("", "idle");
    byId("results-source").textContent = source;
    byId("next-step").hidden = Boolean(trial) || verdict.status !== "passed";
    editor.highlightLine(null);
    const failure = firstFailure(verdict);
    editor.markErrors(failure?.line ? [{ line: lineNow(failure.line), message: gistOf(failure) }] : []);
    noteEdits();
    renderVerdict(byId("verdict"), verdict, { onLine, onExplain: tutor?.explain, trial, unfinished });
    tutor?.setVerdict(verdict, { trial });
    byId("results-body").scrollTop = 0;
  }

  return {
    showWaiting: (text) => setActivity(text, "waiting"),

    showProblem(error) {
      const text = `${error.status === 401 ? say("You are signed out.") : error.message} ${KEPT}`;
      setActivity(text, "problem");
      if (error.status !== 401) callAttention(text);
    },

    showRun(verdict, code, { faults }) {
      const trial = faults.length ? "unjudged" : true;
      show(verdict, code, { source: say("Trial run"), trial });
      callAttention(summarize(verdict, { trial }));
    },

    /** One check has failed, and the others are still running. */
    showFirstFailure({ first_failure: soFar, code, created_at: createdAt }) {
      show(soFar, code, { source: say("Submitted {time}", { time: formatTime(createdAt) }), unfinished: true });
      byId("verdict").setAttribute("aria-busy", true);
      callAttention(summarize(soFar, { unfinished: true }));
    },

    /** A `fresh` verdict has just come in. Any other is from the history. */
    showSubmission(submission, { fresh }) {
      const time = formatTime(submission.created_at);
      const source = submission.regraded ? say("Submitted {time}, regraded since", { time }) : say("Submitted {time}", { time });
      show(submission, submission.code, { source });
      if (submission.status === "passed") {
        for (const part of document.querySelectorAll("[data-after-pass]")) part.hidden = false;
        for (const part of document.querySelectorAll("[data-before-pass]")) part.hidden = true;
      }
      if (fresh) callAttention(summarize(submission));
      if (fresh) refreshDueNote(page.exercise);
    },
  };
}

/** Shows the points and attempts that a submission has changed. If this fails, a reload shows them. */
async function refreshDueNote(exercise) {
  if (!byId("due-note").textContent.trim()) return;
  const response = await fetch(`/exercises/${encodeURIComponent(exercise)}/grade`, { redirect: "error" }).catch(() => null);
  if (response?.ok) byId("due-note").innerHTML = await response.text();
}

function setActivity(text, state) {
  byId("activity").textContent = text;
  byId("results").dataset.state = state;
  byId("verdict").setAttribute("aria-busy", state === "waiting");
}

function callAttention(text) {
  announce(text);
  // On a phone the results lie below the editor, out of sight.
  if (byId("results").getBoundingClientRect().top > innerHeight * 0.7) byId("results").scrollIntoView();
}
