// The model solution and the other accepted ones, which the server gives out only after a pass.

import { api, inLanguage } from "../api.js";
import { html } from "../dom.js";
import { createEditor } from "../editor.js";
import { say } from "../words.js";
import { byId } from "./elements.js";

export function offerSolutions(page, draft, language) {
  let viewers = [];

  function show(id, code, label) {
    viewers.push(createEditor(byId(id), { code, language, label, readOnly: true }));
    return viewers.at(-1);
  }

  async function open() {
    viewers.forEach((viewer) => viewer.destroy());
    viewers = [];
    byId("solutions-dialog").showModal();
    show("solution-own", draft.code, say("Your code"));
    const theirs = show("solution-other", "", say("Solution"));
    try {
      const { solutions } = await api("GET", inLanguage(`/api/exercises/${page.exercise}/solutions`, page.language));
      const choices = solutions.map(({ title, code }, index) => {
        const on = { change: () => theirs.setCode(code) };
        return html("label", {}, html("input", { type: "radio", name: "solution", checked: index === 0, on }), title);
      });
      byId("solution-choices").replaceChildren(...choices);
      theirs.setCode(solutions[0].code);
    } catch (error) {
      byId("solution-choices").replaceChildren(html("span", { role: "alert" }, error.message));
    }
  }

  for (const button of document.querySelectorAll("[data-opens-solutions]")) button.addEventListener("click", open);
}
