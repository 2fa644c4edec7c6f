// A button that copies a block of code.

import { html } from "../dom.js";
import { say } from "../words.js";

export function addCopyButtons(container) {
  for (const block of container.querySelectorAll("pre.code")) {
    if (block.closest(".snippet, .quiz, .copyable")) continue;
    const button = html("button", { type: "button", class: "button small", lang: document.documentElement.lang }, say("Copy"));
    button.addEventListener("click", () => copy(button, block.textContent));
    const wrapper = html("div", { class: "copyable" });
    block.replaceWith(wrapper);
    wrapper.append(block, button);
  }
}

export function copy(button, text) {
  // Not navigator.clipboard, which a site served over plain HTTP does not have.
  const supply = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", supply);
  button.textContent = document.execCommand("copy") ? say("Copied") : say("Not copied");
  document.removeEventListener("copy", supply);
  setTimeout(() => (button.textContent = say("Copy")), 1500);
}
