// Selecting an attempt or a step: shows it raw beneath its row, and points at the line of code behind it.

import { html } from "../dom.js";
import { say } from "../words.js";
import { badge } from "./badge.js";
import { moment } from "./format.js";

const SHORTENED = say("The history keeps only the start of this exchange.");

/**
 * Returns `select(button, {attempts} or {step})`, which makes a button one of a picture's selectable rows.
 * The rows share one tab stop, and the arrow keys move through them.
 */
export function selection(timeline, { onLine }) {
  const buttons = [];
  const panel = html("div", { class: "inspector" });
  const point = (line) => line && onLine?.(line);
  let selected = null;

  function choose(button, { attempts, step }, { toggle }) {
    const closing = toggle && button === selected;
    selected?.setAttribute("aria-expanded", "false");
    selected = closing ? null : button;
    for (const other of buttons) other.tabIndex = other === button ? 0 : -1;
    if (closing) return panel.remove();
    button.setAttribute("aria-expanded", "true");
    button.closest("li").append(panel);
    if (step) {
      panel.replaceChildren(
        raw(step.line ? say("Line {line} ran", { line: step.line }) : say("Statement"), step.detail || step.text),
        step.values ? raw(say("Values"), step.values) : "",
        step.found ? raw(say("Found"), step.found) : "",
      );
      point(step.line);
    } else {
      panel.replaceChildren(attemptBrowser(attempts, timeline, point));
    }
    button.focus(); // onLine may have moved the focus to the editor.
  }

  const subjects = new Map();
  function move(event) {
    const position = buttons.indexOf(event.currentTarget);
    const targets = { ArrowUp: position - 1, ArrowDown: position + 1, Home: 0, End: buttons.length - 1 };
    if (!(event.key in targets)) return;
    event.preventDefault();
    const next = buttons[targets[event.key]];
    if (next) choose(next, subjects.get(next), { toggle: false });
  }

  return (button, subject) => {
    Object.assign(button, { type: "button", tabIndex: buttons.length ? -1 : 0, ariaExpanded: "false" });
    button.addEventListener("click", () => choose(button, subject, { toggle: true }));
    button.addEventListener("keydown", move);
    buttons.push(button);
    subjects.set(button, subject);
    return button;
  };
}

/** One attempt or, for a fold, a slider through all that it stands for. */
function attemptBrowser(indexes, timeline, point) {
  const view = html("div");
  function show(position) {
    const attempt = timeline.attempts[indexes[position - 1]];
    const values = { number: attempt.number, time: moment(attempt.start), line: attempt.line };
    const title = attempt.line
      ? say("Attempt {number}, at {time}, from line {line}", values)
      : say("Attempt {number}, at {time}", values);
    view.replaceChildren(
      html("p", { class: "inspector-title" }, badge(attempt), " ", title),
      raw(say("Request"), attempt.request, say("No connection was made, so nothing was sent.")),
      raw(say("Response"), attempt.response, say("Nothing arrived.")),
      attempt.shortened ? html("p", { class: "picture-note" }, SHORTENED) : "",
    );
    point(attempt.line);
  }
  show(1);
  if (indexes.length === 1) return view;
  const on = { input: ({ target }) => show(target.valueAsNumber) };
  const slider = html("input", { type: "range", min: 1, max: indexes.length, value: 1, on });
  return html("div", {}, html("label", {}, say("Folded attempts"), slider), view);
}

function raw(name, text, otherwise) {
  const body = text ? html("pre", { class: "verdict-text" }, text.trimEnd()) : html("p", {}, otherwise);
  return html("div", { class: "inspector-part" }, html("p", { class: "inspector-name" }, name), body);
}
