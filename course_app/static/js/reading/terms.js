// Shows a glossary term's definition beside it, on hover, focus or a first tap.

const LINGER_MS = 200; // long enough to move the pointer onto the definition

export function showDefinitions(page) {
  let shown = null;
  let leaving;

  function hide() {
    clearTimeout(leaving);
    if (shown) shown.hidden = true;
    shown = null;
  }

  function show(term, definition) {
    hide();
    shown = definition;
    definition.hidden = false;
    const [frame, word] = [page.getBoundingClientRect(), term.getBoundingClientRect()];
    const fitsBelow = word.bottom + definition.offsetHeight + 12 < innerHeight;
    definition.style.top = `${(fitsBelow ? word.bottom + 6 : word.top - 6 - definition.offsetHeight) - frame.top}px`;
    definition.style.left = `${Math.max(0, Math.min(word.left - frame.left, frame.width - definition.offsetWidth))}px`;
  }

  function leave(event) {
    clearTimeout(leaving);
    if (event.pointerType !== "touch") leaving = setTimeout(hide, LINGER_MS);
  }

  for (const term of page.querySelectorAll("article a.term")) {
    const definition = document.getElementById(`term:${term.dataset.term}`);
    if (!definition) continue;
    let isFirstTap = false;
    term.setAttribute("aria-describedby", definition.id);
    term.addEventListener("pointerdown", (event) => (isFirstTap = event.pointerType === "touch" && definition.hidden));
    term.addEventListener("click", (event) => isFirstTap && event.preventDefault());
    term.addEventListener("pointerenter", (event) => event.pointerType !== "touch" && show(term, definition));
    term.addEventListener("focus", () => show(term, definition));
    term.addEventListener("pointerleave", leave);
    term.addEventListener("blur", leave);
  }
  for (const definition of page.querySelectorAll(".definition")) {
    definition.addEventListener("pointerenter", () => clearTimeout(leaving));
    definition.addEventListener("pointerleave", leave);
    // The term keeps the focus, or its definition would close while a link in it is being pressed.
    definition.addEventListener("mousedown", (event) => event.target.closest("a") && event.preventDefault());
  }
  addEventListener("pointerdown", (event) => event.target.closest(".term, .definition") || hide());
  addEventListener("keydown", (event) => event.key === "Escape" && hide());
}
