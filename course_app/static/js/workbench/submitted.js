// Says whether the editor's text is the one that was last handed in, since a saved draft is not a submission.

import { api } from "../api.js";
import { InContext, say } from "../words.js";
import { byId } from "./elements.js";

const BADGES = {
  never: [say("Not submitted"), "warn"],
  differs: [say("Changes not submitted"), "warn"],
  same: [say(InContext("state of the code", "Submitted")), ""],
};

/** Returns `take(submission)`, for a stored one, and `lookFor(code)`, which asks whether one is stored by now. */
export function showWhetherSubmitted(page, draft) {
  let last = page.last_submission; // {id, code}, or null

  function show() {
    const state = !last ? "never" : asInEditor(last.code) === asInEditor(draft.code) ? "same" : "differs";
    const [textContent, tone] = BADGES[state];
    const hidden = !page.user || (!last && draft.code === page.starter);
    Object.assign(byId("submit-status"), { textContent, className: `badge ${tone}`, hidden });
  }

  function take(submission) {
    if (!last || submission.id > last.id) last = submission;
    show();
  }

  async function refresh() {
    const get = (path) => api("GET", path, null, { retries: 0 });
    try {
      const [newest] = (await get(`/api/submissions?exercise=${page.exercise}&language=${page.language}`)).submissions;
      if (newest && newest.id !== last?.id) take(await get(`/api/submissions/${newest.id}`));
    } catch (error) {
      if (error.name !== "ApiError") throw error; // The saving status reports a lost connection or login.
    }
  }

  draft.addEventListener("change", show);
  if (page.user) addEventListener("focus", refresh); // Another tab or the command line may have submitted.
  show();
  return { take, lookFor: (code) => code === last?.code || refresh() };
}

export const asInEditor = (code) => code.replace(/\r\n?/g, "\n");
