// Shows results as the reader types, by fetching the page that the form would have opened.

import { say } from "../words.js";

const PAUSE_MS = 150;
const TIMEOUT_MS = 10_000;

const field = document.querySelector('.search input[name="q"]');
const [found, results] = ["found", "results"].map((id) => document.getElementById(id));
let timer, request;

async function refresh() {
  request?.abort();
  const { signal } = (request = new AbortController());
  const address = `?${new URLSearchParams({ q: field.value })}`;
  try {
    const response = await fetch(address, { signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]) });
    if (!response.ok) return showFailure();
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const part of [found, results]) part.replaceChildren(...page.getElementById(part.id).childNodes);
    document.title = page.title;
    history.replaceState(null, "", address);
  } catch {
    if (!signal.aborted) showFailure();
  }
}

/** The results on the page are those of an earlier query, so they go. */
function showFailure() {
  found.textContent = say("Search cannot reach the server. Check your connection and try again.");
  results.replaceChildren();
}

field.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(refresh, PAUSE_MS);
});
addEventListener("online", refresh);
