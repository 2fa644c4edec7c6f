// Run and Submit: one at a time, from a button or the keyboard.

import { api } from "../api.js";
import { say } from "../words.js";
import { byId, onClick } from "./elements.js";
import * as grading from "./grading.js";
import { askToSignIn } from "./saving.js";

export function connectActions({ page, draft, scenario, results, submitted }) {
  let submitting = false;
  let latest = new AbortController();

  /** Shows the outcome of `work`, unless the learner has started something else by then. */
  async function perform(label, work) {
    if (submitting) return;
    if (!page.user) return focusSignInNotice();
    latest.abort();
    const { signal } = (latest = new AbortController());
    results.showWaiting(label);
    try {
      await work(draft.code, (text) => signal.aborted || results.showWaiting(text), signal);
    } catch (error) {
      if (signal.aborted) return;
      if (error.status === 401) focusSignInNotice();
      results.showProblem(error);
    }
  }

  const run = () =>
    perform(say("Running…"), async (code, onWait, signal) => {
      const choice = scenario.choice();
      results.showRun(await grading.run(page, code, choice, onWait, signal), code, choice);
    });

  const submit = () =>
    perform(say("Grading…"), async (code, onWait) => {
      setSubmitting(true);
      try {
        const submission = await grading.submit(page, code, {
          onWait(text) {
            onWait(text);
            submitted.lookFor(code); // It may be stored long before it is graded.
          },
          onFirstFailure(waiting) {
            results.showFirstFailure(waiting);
            submitted.take(waiting);
          },
        });
        submitted.take(submission);
        results.showSubmission(submission, { fresh: true });
        scenario.aimAtFirstFailure(submission);
      } finally {
        setSubmitting(false);
      }
    });

  function setSubmitting(state) {
    submitting = state;
    for (const id of ["run", "submit"]) byId(id).setAttribute("aria-disabled", state);
  }

  /** Shows an earlier submission's verdict, waiting for it if need be. */
  async function recall(id) {
    if (submitting) return;
    latest.abort();
    const { signal } = (latest = new AbortController());
    try {
      const stored = await api("GET", `/api/submissions/${id}`, null, { signal });
      const submission = await grading.awaitVerdict(stored, {
        onWait: (text) => signal.aborted || results.showWaiting(text),
        onFirstFailure: (waiting) => signal.aborted || results.showFirstFailure(waiting),
      });
      if (signal.aborted) return;
      results.showSubmission(submission, { fresh: grading.isWaiting(stored) });
      scenario.aimAtFirstFailure(submission);
    } catch (error) {
      if (!signal.aborted) results.showProblem(error);
    }
  }

  const runIfPossible = () => scenario.choice().check && scenario.isValid() && run();
  onClick("run", runIfPossible);
  onClick("submit", submit);
  addEventListener("keydown", (event) => {
    if (event.defaultPrevented || !(event.ctrlKey || event.metaKey) || document.querySelector("dialog[open]")) return;
    // On a keyboard with other letters, such as a Russian one, the key is known by its place.
    const key = /^[ -~]+$/.test(event.key) ? event.key : event.code === "KeyS" && "s";
    const action = { Enter: event.shiftKey ? submit : runIfPossible, s: () => draft.sync() }[key];
    if (!action) return;
    event.preventDefault();
    action();
  });
  return { run: runIfPossible, submit, recall };
}

function focusSignInNotice() {
  askToSignIn();
  byId("sign-in-notice").querySelector("a").focus();
}
