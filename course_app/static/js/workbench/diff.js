// Two versions of the code, compared line by line.

import { diffArrays } from "../../vendor/libraries.js";
import { html } from "../dom.js";
import { say } from "../words.js";

// Comparing takes time in the square of the lines that differ. Past this many, the texts count as wholly different.
const MOST_EDITS = 1000;

/** Each line of either text as {text, change, before, after}: its numbers in both, where it has them. */
function compare(before, after) {
  const [old, fresh] = [before, after].map((code) => code.replace(/\n$/, "").split("\n"));
  const parts = diffArrays(old, fresh, { maxEditLength: MOST_EDITS }) ?? [
    { removed: true, value: old },
    { added: true, value: fresh },
  ];
  let [oldNumber, newNumber] = [0, 0];
  return parts.flatMap(({ added, removed, value }) =>
    value.map((text) => ({
      text,
      change: added ? "added" : removed ? "removed" : null,
      before: added ? null : ++oldNumber,
      after: removed ? null : ++newNumber,
    }))
  );
}

/** Where a line of `before` is in `after`, or null if it has been edited away. */
export function followLine(line, before, after) {
  return before === after ? line : (compare(before, after).find((row) => row.before === line)?.after ?? null);
}

/**
 * Draws the comparison in `container`, which must be on the screen, scrolled to the first difference.
 * `legend.before` and `legend.after` say what a removed and an added line mean here.
 */
export function showDiff(container, before, after, legend) {
  const rows = compare(before, after);
  const lines = rows.map(({ text, change }) =>
    html({ added: "ins", removed: "del" }[change] ?? "span", {}, `${text}\n`)
  );
  const caption = rows.some((row) => row.change)
    ? [
      html("span", { class: "badge fail" }, `− ${legend.before}`),
      html("span", { class: "badge pass" }, `+ ${legend.after}`),
    ]
    : html("span", { class: "badge" }, say("The same as the code in the editor"));
  const listing = html("pre", { tabindex: 0 }, lines);
  container.replaceChildren(html("figure", { class: "diff" }, html("figcaption", { class: "cluster" }, caption), listing));
  const first = listing.querySelector("ins, del");
  if (first) listing.scrollTop = first.offsetTop - listing.clientHeight / 4;
}
