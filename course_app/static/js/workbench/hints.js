// Hints open one at a time, and those that were opened stay open on the next visit.

import { tryStorage } from "../storage.js";
import { say } from "../words.js";
import { byId, onClick } from "./elements.js";

export function offerHints(page) {
  const hints = document.querySelectorAll(".hint");
  const key = `retrylab:hints:${page.user}:${page.exercise}`;
  let opened = 0;
  if (!hints.length) return;

  function show() {
    hints.forEach((hint, index) => (hint.hidden = index >= opened));
    byId("next-hint").hidden = opened >= hints.length;
    byId("next-hint").textContent = say("Show hint {number} of {total}", { number: opened + 1, total: hints.length });
  }

  tryStorage(() => (opened = Number(localStorage.getItem(key))));
  show();
  onClick("next-hint", () => {
    const hint = hints[opened++];
    show();
    hint.focus();
    byId("task-hints").scrollIntoView({ block: "end" });
    tryStorage(() => localStorage.setItem(key, opened));
  });
}
