// Shows where the learner's text is, and asks them to sign in again or to choose between two versions.

import { api } from "../api.js";
import { say } from "../words.js";
import { showDiff } from "./diff.js";
import { byId, onClick } from "./elements.js";

const STATUS = {
  untouched: "",
  saving: say("Saving…"),
  saved: say("Saved"),
  visitor: say("Kept in this browser only"),
  offline: say("Offline. Kept in this browser"),
  refused: say("Cannot save yet. Kept in this browser"),
  "signed-out": say("Signed out. Kept in this browser"),
  "too-large": say("Too long. Kept in this browser"),
  conflict: say("Two versions. Kept in this browser"),
};

const ONLY_IN_RIVAL = {
  server: say("Only in the other version, saved on the server"),
  tab: say("Only in the other version, typed in another tab"),
  visitor: say("Only in the other version, typed while signed out"),
};

export function showSaving(page, draft) {
  const show = () => {
    const state = draft.isKeptInBrowser || draft.state === "saving" ? draft.state : "unsafe";
    const text = STATUS[state] ?? say("Not saved. Copy your code before you leave");
    Object.assign(byId("save-status"), { textContent: text }).dataset.state = state;
    byId("conflict-notice").hidden = !draft.conflict;
    if (draft.state === "signed-out") askToSignIn();
  };
  draft.addEventListener("change", show);
  show();
  offerBothVersions(draft);

  addEventListener("beforeunload", (event) => draft.isKeptInBrowser || event.preventDefault());
  if (!page.user) return;
  addEventListener("online", () => draft.sync());
  addEventListener("focus", () => refreshLoginAndDraft(page, draft));
  document.addEventListener("visibilitychange", () => (document.hidden ? draft.sync() : refreshLoginAndDraft(page, draft)));
  byId("editor").addEventListener("focusout", () => draft.sync());
  draft.sync();
}

export function askToSignIn() {
  byId("sign-in-notice").hidden = false;
}

/** While the page was out of sight, the login or the draft may have changed. */
async function refreshLoginAndDraft(page, draft) {
  try {
    const login = await api("GET", "/api/login", null, { retries: 0 });
    if (login.user !== page.user) return location.reload(); // The code on the screen is not theirs to see.
    byId("sign-in-notice").hidden = true;
    draft.sync({ pull: true });
  } catch (error) {
    if (error.status === 401) askToSignIn();
  }
}

function offerBothVersions(draft) {
  const dialog = byId("conflict-dialog");
  function compare() {
    const { code, origin } = draft.conflict;
    dialog.showModal();
    showDiff(byId("conflict-diff"), code, draft.code, { before: ONLY_IN_RIVAL[origin], after: say("Only in this one") });
  }
  onClick("compare-versions", compare);
  for (const button of document.querySelectorAll("[data-resolve]")) {
    button.addEventListener("click", () => {
      dialog.close();
      if (draft.conflict) draft.resolve(button.dataset.resolve);
      byId("open-history").focus();
      if (draft.conflict) compare(); // There were more than two versions.
    });
  }
}
