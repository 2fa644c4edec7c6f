// The dividers between the panes move by pointer or arrow key, and stay where they were put.

import { tryStorage } from "../storage.js";
import { byId } from "./elements.js";

const KEY_STEPS = { ArrowLeft: -2, ArrowRight: 2 };

export function makePanesResizable() {
  for (const divider of document.querySelectorAll(".divider")) {
    const pane = divider.getAttribute("aria-controls");
    const key = `retrylab:width:${pane}`;
    const isRightmost = pane === "results";
    const width = () => Number(divider.ariaValueNow);

    const resize = (percent) => {
      divider.ariaValueNow = Math.round(10 * Math.min(Math.max(percent, divider.ariaValueMin), divider.ariaValueMax)) /
        10;
      byId("workbench").style.setProperty(`--${pane}-width`, `${width()}%`);
      tryStorage(() => localStorage.setItem(key, width()));
    };

    tryStorage(() => localStorage.getItem(key) && resize(Number(localStorage.getItem(key))));
    divider.addEventListener("pointerdown", (event) => {
      event.preventDefault(); // Otherwise the drag would select text.
      divider.setPointerCapture(event.pointerId);
    });
    divider.addEventListener("pointermove", ({ pointerId, clientX }) => {
      const percent = (100 * clientX) / innerWidth;
      if (divider.hasPointerCapture(pointerId)) resize(isRightmost ? 100 - percent : percent);
    });
    divider.addEventListener("keydown", ({ key }) => {
      if (key in KEY_STEPS) resize(width() + KEY_STEPS[key] * (isRightmost ? -1 : 1));
    });
  }
}
