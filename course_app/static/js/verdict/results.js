// What the verdict and the tutor both show of a check's result.

import { html } from "../dom.js";
import { say } from "../words.js";

export const titleOf = (check) => check.title || check.name;

export const stateOf = (check) => (check.passed ? "passed" : check.skipped ? "skipped" : "failed");

export const firstFailure = ({ checks }) => checks.find((check) => stateOf(check) === "failed");

export const lessonUrl = (see) => `/lessons/${see.split("#").map(encodeURIComponent).join("#")}`;

export function lineButton(line, onLine) {
  if (!line || !onLine) return null;
  const attributes = { type: "button", class: "button small", on: { click: () => onLine(line, { scrollPage: true }) } };
  return html("button", attributes, say("Show line {line}", { line }));
}

/** Authors mark code in their messages with backticks. The odd pieces are that code. */
const pieces = (message) => message.split(/`([^`\n]+)`/);

export const withCode = (message) => pieces(message).map((piece, n) => (n % 2 ? html("code", {}, piece) : piece));

/** A check's message as plain text, without the retelling of a race that may end it. */
export const gistOf = (check) => pieces(check.gist ?? check.message).join("");
