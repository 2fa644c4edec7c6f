// Keeps the editor's text and the server's draft in step. Every keystroke goes to the browser's storage at once, and
// stays there until the server has confirmed it.

import { api, inLanguage } from "../api.js";
import { BrowserCopies } from "./browser-copies.js";

const PAUSE_MS = 700; // Saves when the typing pauses...
const LONGEST_DELAY_MS = 5000; // ...and at least this often while it goes on.
const RETRY_MS = 10_000;

/** Fires "change" when its text or state may have changed. */
export class Draft extends EventTarget {
  code;
  /** Texts that were pushed out of the editor and are not on the server yet, as {code, reason, created_at}. */
  snapshots = [];
  /** False while the browser refuses to store what is unsaved. */
  isKeptInBrowser = true;

  #page;
  #copies;
  #base; // The server's draft that `code` grew from.
  #editedAt = 0;
  // Texts that compete with `code`. Nothing is saved until the learner has chosen among them.
  #serverRival = null; // The server's {code, version}, when it and `code` have both changed.
  #browserRivals = []; // What other pages left unsaved, as {code, origin}.
  #sent = null; // A text whose save had no reply. It may have arrived, so it is sent again before any newer one.
  #saveError = null;
  #syncing = false;
  #timer;
  #saveBy = null;

  constructor(page) {
    super();
    this.#page = page;
    this.#base = page.draft;
    this.code = page.draft.code;
    this.#copies = new BrowserCopies(page);
    this.#copies.takeOver((copies) => this.#resume(copies));
  }

  get isUnsaved() {
    return this.#sent !== null || this.code !== this.#base.code;
  }

  /** The next text to compare with `code`, as {code, origin}, or null. It is from the "server", a "tab" or a "visitor". */
  get conflict() {
    return this.#browserRivals[0] ?? (this.#serverRival && { code: this.#serverRival.code, origin: "server" });
  }

  get state() {
    if (this.conflict) return "conflict";
    if (!this.isUnsaved) return this.#base.version ? "saved" : "untouched";
    if (!this.#page.user) return "visitor";
    if (!this.#fits(this.code)) return "too-large";
    if (this.#saveError) return { 0: "offline", 401: "signed-out" }[this.#saveError.status] ?? "refused";
    return "saving";
  }

  edit(code) {
    if (code === this.code) return;
    [this.code, this.#editedAt] = [code, Date.now()];
    this.#changed();
    this.#saveBy ??= Date.now() + LONGEST_DELAY_MS;
    this.#syncIn(Math.min(PAUSE_MS, this.#saveBy - Date.now()));
  }

  /** Puts another text in the editor, and keeps the present one in the history. */
  replace(code, reason) {
    if (code !== this.code) this.#setAside(this.code, reason);
    this.edit(code);
  }

  /** Goes on with "mine" or "theirs", and keeps the other in the history. */
  resolve(choice) {
    const [chosen, other] = choice === "mine" ? [this.code, this.conflict.code] : [this.conflict.code, this.code];
    this.#setAside(other, "conflict");
    this.code = chosen;
    if (this.#browserRivals.length) this.#browserRivals.shift();
    else [this.#base, this.#serverRival] = [this.#serverRival, null];
    this.#changed();
    this.sync();
  }

  /** Saves what is unsaved. With `pull`, also takes up what another device has saved. */
  async sync({ pull = false } = {}) {
    if (!this.#page.user) return;
    if (this.#syncing) return this.#syncIn(PAUSE_MS, { pull });
    clearTimeout(this.#timer);
    [this.#syncing, this.#saveBy] = [true, null];
    try {
      await this.#exchange(pull);
      this.#saveError = null;
      if (this.state === "saving") this.#syncIn(PAUSE_MS);
    } catch (error) {
      this.#saveError = error;
      if (error.status !== 401) this.#syncIn(error.retryAfterMs + RETRY_MS * (0.5 + Math.random()));
    }
    this.#syncing = false;
    this.#changed();
  }

  async #exchange(pull) {
    // Snapshots go first, so that a text is safe before the draft that replaces it is saved.
    for (const snapshot of this.snapshots.filter(({ code }) => this.#fits(code))) {
      await this.#request("POST", "/snapshots", snapshot);
      this.snapshots = this.snapshots.filter((other) => other !== snapshot);
    }
    if (this.isUnsaved && !this.conflict && this.#fits(this.#sent ?? this.code)) await this.#save();
    if (pull) this.#reconcile(await this.#request("GET"));
  }

  async #save() {
    this.#sent ??= this.code;
    this.#changed();
    try {
      this.#base = await this.#request("PUT", "", { code: this.#sent, version: this.#base.version });
      this.#sent = null;
    } catch (error) {
      if (error.status !== 409) throw error;
      this.#reconcile(await this.#request("GET"));
    }
  }

  #reconcile(remote) {
    if (remote.version === this.#base.version) return;
    if (!this.isUnsaved && !this.conflict) this.code = remote.code;
    const isOurs = [this.code, this.#sent, this.#base.code].includes(remote.code);
    if (isOurs) this.#base = remote;
    [this.#serverRival, this.#sent] = [isOurs ? null : remote, null];
  }

  /** Goes on with the newest text that another page left unsaved. Every other such text becomes its rival. */
  #resume(copies) {
    const remote = this.#base;
    const edited = copies.filter((copy) => copy.unsaved);
    // A signed-out page shows the starter, so what was typed there must not push the account's own work aside.
    const newest = edited.find((copy) => !copy.isVisitors) ?? (remote.version === 0 ? edited[0] : null);
    if (newest) {
      ({ code: this.code, base: this.#base, sent: this.#sent } = newest.unsaved);
      this.#editedAt = newest.at;
      this.#reconcile(remote);
    }
    const texts = [
      ...edited.map(({ unsaved, isVisitors }) => ({ code: unsaved.code, origin: isVisitors ? "visitor" : "tab" })),
      ...copies.flatMap((copy) => copy.rivals ?? []),
    ];
    const known = new Set([this.code, remote.code, this.#page.starter]);
    this.#browserRivals = texts.filter(({ code }) => !known.has(code) && known.add(code));
    this.snapshots = copies.flatMap((copy) => copy.snapshots);
    this.#changed();
    return this.isKeptInBrowser;
  }

  #setAside(code, reason) {
    if (code === this.#page.starter) return;
    const others = this.snapshots.filter((snapshot) => snapshot.code !== code);
    this.snapshots = [...others, { code, reason, created_at: new Date().toISOString() }];
  }

  #changed() {
    const unsaved = this.isUnsaved && { code: this.code, base: this.#base, sent: this.#sent };
    const [snapshots, rivals] = [this.snapshots, this.#browserRivals];
    const copy = unsaved || snapshots.length || rivals.length ? { unsaved, snapshots, rivals, at: this.#editedAt } : null;
    this.isKeptInBrowser = this.#copies.write(copy) || !copy;
    this.dispatchEvent(new Event("change"));
  }

  #request(method, suffix = "", body = null) {
    const onRetry = (error) => {
      this.#saveError = error;
      this.#changed();
    };
    const { exercise, language } = this.#page;
    return api(method, inLanguage(`/api/drafts/${exercise}${suffix}`, language), body, { retries: 2, onRetry });
  }

  #syncIn(ms, options) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.sync(options), ms);
  }

  #fits(code) {
    return new Blob([code]).size <= this.#page.max_bytes;
  }
}
