// A quick check. The page holds no unsolved answers: the server assesses them, and sends its explanations as HTML.

import { api } from "../api.js";
import { html } from "../dom.js";
import { tryStorage } from "../storage.js";
import { say } from "../words.js";
import { signInLink } from "./account.js";

export function setUpQuiz(form, lesson) {
  const path = `/api/lessons/${encodeURIComponent(lesson)}/quizzes/${encodeURIComponent(form.dataset.quiz)}`;
  const choices = [...form.querySelectorAll(".quiz-choice")];
  const [result, explanation] = [form.querySelector(".quiz-result"), form.querySelector(".quiz-explanation")];
  const storageKey = `retrylab:quiz:${lesson}:${form.dataset.quiz}`;
  let request;

  function clear() {
    request?.abort();
    for (const choice of choices) choice.classList.remove("right", "wrong");
    for (const element of [result, explanation, ...form.querySelectorAll(".quiz-note")]) element.replaceChildren();
  }

  function show(assessment) {
    const tone = assessment.right ? "right" : "wrong";
    for (const [index, note] of Object.entries(assessment.notes)) {
      choices[index].classList.add(tone);
      choices[index].querySelector(".quiz-note").innerHTML = note;
    }
    explanation.innerHTML = assessment.explanation;
    result.append(html("strong", { class: tone }, assessment.message));
    if (assessment.saved) markSolved(form);
    else if (assessment.right) result.append(" ", signInLink(form, say("Sign in to keep it.")));
  }

  form.addEventListener("input", clear);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    clear();
    const fields = new FormData(form);
    const answer = { choices: fields.getAll("choice").map(Number), text: (fields.get("text") ?? "").toWellFormed() };
    if (!answer.choices.length && !answer.text.trim()) {
      result.append(choices.length ? say("Pick an answer first.") : say("Type what the code prints."));
      return;
    }
    const { signal } = (request = new AbortController());
    try {
      const assessment = await api("POST", path, answer, { retries: 3, signal }); // an answer given twice counts once
      show(assessment);
      if (assessment.saved) tryStorage(() => sessionStorage.removeItem(storageKey));
      else if (assessment.right) tryStorage(() => sessionStorage.setItem(storageKey, JSON.stringify(answer)));
    } catch (error) {
      if (!signal.aborted) result.append(error.message);
    }
  });

  // A visitor's right answer waits in the tab, and is given again on each visit until an account has recorded it.
  tryStorage(() => {
    const answer = JSON.parse(sessionStorage.getItem(storageKey));
    if (!answer) return;
    choices.forEach((choice, index) => (choice.querySelector("input").checked = answer.choices.includes(index)));
    if (form.elements.text) form.elements.text.value = answer.text;
    form.requestSubmit();
  });
}

function markSolved(form) {
  form.querySelector(".badge").hidden = false;
  const mark = document.querySelector(`.to-do a[href="#${CSS.escape(form.id)}"] .mark`);
  mark.replaceWith(html("span", { class: "mark passed", role: "img", "aria-label": say("Passed") + ":" }));
}
