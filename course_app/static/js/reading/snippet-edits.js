// Keeps an edited snippet in the browser. A visitor's edit stays with its tab, and goes to whoever signs in there.

import { tryStorage } from "../storage.js";
import { currentUser } from "./account.js";

export function snippetEdits(lesson, snippet) {
  const keyOf = (user) => `retrylab:snippet:${user ?? "visitor"}:${lesson}:${snippet}`;

  return {
    /** The user's own edit and then the visitor's, where they exist. */
    read() {
      let edits = [];
      tryStorage(() => (edits = [localStorage.getItem(keyOf(currentUser())), sessionStorage.getItem(keyOf(null))]));
      return edits.filter((code) => code !== null);
    },

    /** Stores the edit, or forgets it for null. */
    write(code) {
      tryStorage(() => {
        const user = currentUser();
        const storage = user ? localStorage : sessionStorage;
        if (code === null) storage.removeItem(keyOf(user));
        else storage.setItem(keyOf(user), code);
        if (user) sessionStorage.removeItem(keyOf(null));
      });
    },
  };
}
