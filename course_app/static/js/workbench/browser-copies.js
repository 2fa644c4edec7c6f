// Work that the server does not have yet, kept in this browser. Each user has their own copies, so a shared computer
// shows nobody another's code. Each page writes its own copy, so two offline tabs cannot overwrite one another.

import { newIdempotencyKey } from "../api.js";
import { tryStorage } from "../storage.js";

export class BrowserCopies {
  #user;
  #exercise;
  #key;

  /** `user` is null for a visitor. */
  constructor({ user, exercise, language }) {
    this.#user = user;
    this.#exercise = language === "python" ? exercise : `${exercise}.${language}`;
    this.#key = this.#prefix(user) + newIdempotencyKey();
  }

  /** Stores this page's copy, or drops it for null. Says whether the browser allowed that. */
  write(copy) {
    return tryStorage(() => {
      if (copy) localStorage.setItem(this.#key, JSON.stringify(copy));
      else localStorage.removeItem(this.#key);
    });
  }

  /**
   * Hands the copies of other pages to `adopt`, and drops them if it says that they are safe. The last one edited comes
   * first. `isVisitors` marks one that this user typed while signed out.
   */
  takeOver(adopt) {
    tryStorage(() => {
      // What a visitor typed goes only to the account that signs in from the same tab.
      const visitor = this.#prefix(null);
      const prefixes = [this.#prefix(this.#user), ...(sessionStorage.getItem(visitor) ? [visitor] : [])];
      if (this.#user) sessionStorage.removeItem(visitor);
      else sessionStorage.setItem(visitor, "seen");

      const keys = Object.keys(localStorage).filter((key) => prefixes.some((prefix) => key.startsWith(prefix)));
      const isVisitors = (key) => Boolean(this.#user) && key.startsWith(visitor);
      const copies = keys.map((key) => ({ ...JSON.parse(localStorage.getItem(key)), isVisitors: isVisitors(key) }));
      if (adopt(copies.sort((a, b) => b.at - a.at))) keys.forEach((key) => localStorage.removeItem(key));
    });
  }

  #prefix(user) {
    return `retrylab:draft:${user ?? "visitor"}:${this.#exercise}:`;
  }
}
