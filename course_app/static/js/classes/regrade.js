// Follows a running regrade without moving the focus, and shows the preview when it has finished.

import { send } from "../api.js";
import { say } from "../words.js";

const POLL_MS = 1500;

async function follow(shown) {
  const page = await (await send("GET", location.pathname)).text();
  const fresh = new DOMParser().parseFromString(page, "text/html").querySelector("#running");
  if (!fresh) return location.reload();
  shown.replaceChildren(...fresh.children);
  later(shown);
}

function later(shown) {
  const stalled = () => (shown.lastElementChild.textContent = say("The server did not answer. Reload to see the progress."));
  setTimeout(() => follow(shown).catch(stalled), POLL_MS);
}

const running = document.querySelector("#running");
if (running) later(running);
