// Every earlier text: submissions, and what a reset, a restore or a conflict set aside.

import { api, inLanguage } from "../api.js";
import { html } from "../dom.js";
import { LOCALE, say } from "../words.js";
import { showDiff } from "./diff.js";
import { byId, onClick } from "./elements.js";
import { formatTime } from "./times.js";

const PERCENT = new Intl.NumberFormat(LOCALE, { style: "percent" });
const KINDS = {
  passed: [say("Passed"), "pass"],
  failed: [say("Failed"), "fail"],
  error: [say("Not graded"), "warn"],
  queued: [say("Waiting"), "info"],
  running: [say("Waiting"), "info"],
  reset: [say("Before a reset"), ""],
  restore: [say("Before a restore"), ""],
  conflict: [say("Other version"), ""],
};

const get = (path) => api("GET", path, null, { retries: 1 });

export function offerHistory({ page, draft, onRestore, onRecall }) {
  const dialog = byId("history-dialog");
  let entries, older, selected;

  async function open() {
    [entries, older] = [[...draft.snapshots], null];
    select(null);
    byId("history-list").replaceChildren();
    for (const part of ["problem", "empty", "older"]) byId(`history-${part}`).hidden = true;
    dialog.showModal();
    if (page.user) await reportingFailure(() => Promise.all([loadSnapshots(), loadSubmissions()]));
    list()[0]?.click();
  }

  async function loadSnapshots() {
    entries.push(...(await get(inLanguage(`/api/drafts/${page.exercise}/snapshots`, page.language))).snapshots);
  }

  async function loadSubmissions() {
    const own = `exercise=${page.exercise}&language=${page.language}`;
    const reply = await get(`/api/submissions?${own}${older ? `&before=${older}` : ""}`);
    entries.push(...reply.submissions);
    older = reply.next;
  }

  function list() {
    entries.sort((a, b) => Date.parse(b.created_at) - Date.parse(a.created_at));
    const buttons = entries.map(entryButton);
    byId("history-list").replaceChildren(...buttons.map((button) => html("li", {}, button)));
    byId("history-empty").hidden = entries.length > 0 || !byId("history-problem").hidden;
    byId("history-older").hidden = !older;
    return buttons;
  }

  function entryButton(entry) {
    const [label, tone] = KINDS[entry.status ?? entry.reason];
    const click = async ({ currentTarget }) => {
      dialog.querySelector("[aria-current]")?.removeAttribute("aria-current");
      currentTarget.setAttribute("aria-current", "true");
      select(null);
      await reportingFailure(async () => (entry.code ??= (await get(`/api/submissions/${entry.id}`)).code));
      if (currentTarget.hasAttribute("aria-current") && entry.code !== undefined) select(entry);
    };
    const score = entry.status === "failed" && ` · ${PERCENT.format(Math.floor(entry.score * 100) / 100)}`;
    const badge = html("span", { class: `badge ${tone}` }, label, score);
    return html("button", { type: "button", on: { click } }, badge, html("span", {}, formatTime(entry.created_at)));
  }

  function select(entry) {
    selected = entry;
    byId("history-actions").hidden = !entry;
    byId("history-recall").hidden = !entry?.status;
    const legend = { before: say("Only in the editor now"), after: say("Only in this version") };
    if (entry) showDiff(byId("history-diff"), draft.code, entry.code, legend);
    else byId("history-diff").replaceChildren();
  }

  onClick("open-history", open);
  onClick("history-older", async () => {
    byId("history-older").hidden = true;
    await reportingFailure(loadSubmissions);
    list();
  });
  onClick("history-restore", () => {
    dialog.close();
    onRestore(selected.code);
  });
  onClick("history-recall", () => {
    dialog.close();
    onRecall(selected.id);
  });
}

async function reportingFailure(work) {
  try {
    await work();
  } catch (error) {
    Object.assign(byId("history-problem"), { textContent: error.message, hidden: false });
  }
}
