import { html } from "../dom.js";

/** The reader's id, or null for a visitor. api.js updates it when it takes up a login made in another tab. */
export const currentUser = () => document.querySelector('meta[name="user-id"]')?.content || null;

/** A link that leads back to `element` afterwards. It opens in this tab, whose storage holds a visitor's work. */
export function signInLink(element, text) {
  return html("a", { href: `/sign-in?${new URLSearchParams({ next: `${location.pathname}#${element.id}` })}` }, text);
}
