// A row of the keys that code needs and that a phone's keyboard lacks or hides.

import * as cm from "../../vendor/libraries.js";
import { html } from "../dom.js";
import { say } from "../words.js";
import { type } from "./typing.js";

const keysFor = (characters) => [
  { face: "⇥", label: say("Indent"), press: cm.indentMore },
  { face: "⇤", label: say("Outdent"), press: cm.indentLess },
  ...Array.from(characters, (face) => ({ face, press: (view) => type(view, face) })),
];

function keyRow(view, characters) {
  const button = ({ face, label, press }) => {
    const click = () => {
      press(view);
      view.focus();
    };
    // The editor must keep the focus, or the phone's keyboard would close.
    const mousedown = (event) => event.preventDefault();
    return html("button", { type: "button", "aria-label": label, on: { click, mousedown } }, face);
  };
  return { dom: html("div", { class: "cm-touch-keys", role: "group", "aria-label": say("Code keys") }, keysFor(characters).map(button)) };
}

export const touchKeys = (characters) => [
  cm.showPanel.of((view) => keyRow(view, characters)),
  cm.EditorView.theme({
    ".cm-touch-keys": { display: "none", borderTop: "1px solid var(--border)" },
    ".cm-touch-keys button": {
      flex: "1",
      height: "2.75rem",
      padding: "0",
      border: "none",
      background: "none",
      color: "inherit",
      font: "1.125rem var(--font-mono)",
      touchAction: "manipulation",
    },
    ".cm-touch-keys button:active": { backgroundColor: "var(--accent-soft)" },
    "@media (pointer: coarse), (width < 34rem)": { ".cm-panel.cm-touch-keys": { display: "flex" } },
  }),
];
