// Small comforts on the class pages: confirmations, copy buttons, ticking every box, and the local time zone.

import { say } from "../words.js";

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

document.addEventListener("click", ({ target }) => {
  if (target.dataset.copy) copy(target);
  if (target.dataset.ticks) {
    for (const box of target.form.querySelectorAll(`[name="${target.dataset.ticks}"]`)) box.checked = target.checked;
  }
});

async function copy(button) {
  try {
    await navigator.clipboard.writeText(button.dataset.copy);
  } catch {
    prompt(say("Copy this link:"), button.dataset.copy); // Browsers keep the clipboard from pages served without TLS.
    return;
  }
  button.dataset.label ??= button.textContent;
  button.textContent = say("Copied");
  setTimeout(() => (button.textContent = button.dataset.label), 1500);
}

const zone = document.querySelector("[data-local-zone]");
if (zone && !zone.value) zone.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
