// Free questions, answered word by word.

import { ApiError, send } from "../api.js";
import { html } from "../dom.js";
import { say } from "../words.js";
import { renderMarkdown } from "./markdown.js";

const MAX_QUESTION_CHARACTERS = 2000;
const TURNS_REMEMBERED = 3;

/** `context()` gives the code and the run to send with each question. */
export function chat(path, context) {
  const earlier = [];
  const log = html("div", { class: "tutor-log", role: "log", "aria-label": say("Conversation with the tutor") });
  const field = html("textarea", { rows: 2, maxlength: MAX_QUESTION_CHARACTERS, required: true, on: { keydown } });
  const submit = html("button", { class: "button small" }, say("Ask"));
  const stop = html("button", { type: "button", class: "button small", hidden: true }, say("Stop"));
  const form = html(
    "form",
    { class: "tutor-form", on: { submit: ask } },
    html("label", { class: "field" }, say("Ask about the lesson, your code or this run"), field),
    html("p", { class: "field-hint" }, say("A language model answers, and can be wrong. It is sent your code.")),
    submit,
    stop,
  );

  function keydown(event) {
    // An input method takes Enter to confirm a word. Safari reports that only by the key code.
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    event.stopPropagation(); // Ctrl+Enter would also run the code.
    form.requestSubmit();
  }

  async function ask(event) {
    event.preventDefault();
    const question = field.value.trim();
    if (!question || submit.hidden) return;
    const reply = html("div", { class: "tutor-answer" }, note(say("Waiting for the model…")));
    log.append(html("p", { class: "tutor-question" }, question), reply);
    form.scrollIntoView({ block: "nearest" });
    const request = new AbortController();
    stop.onclick = () => request.abort();
    field.value = "";
    setBusy(true);
    let answer = "";
    try {
      const body = { question, ...context(), earlier: earlier.slice(-TURNS_REMEMBERED) };
      for await (const { text = "" } of events(await send("POST", path, body, { signal: request.signal }))) {
        answer += text;
        const shown = answer ? renderMarkdown(answer) : [note(say("The model is thinking…"))];
        following(() => reply.replaceChildren(...shown));
      }
    } catch (error) {
      const cause = error instanceof ApiError ? error.message : say("The tutor cannot be reached. Ask again.");
      if (!request.signal.aborted) following(() => log.append(html("p", { class: "callout warn" }, cause)));
      field.value ||= question;
    } finally {
      if (answer) earlier.push({ question, answer }); // Even a cut one, so that the model can go on with it.
      else reply.remove();
      setBusy(false);
    }
  }

  /** Keeps the end of the conversation in sight while `grow` adds to it, unless the learner has scrolled away. */
  function following(grow) {
    const { top } = form.getBoundingClientRect();
    grow();
    if (top > 0 && top < innerHeight) form.scrollIntoView({ block: "nearest" });
  }

  function setBusy(busy) {
    // The button that has the focus is about to be hidden.
    if (form.contains(document.activeElement)) field.focus({ preventScroll: true });
    [submit.hidden, stop.hidden] = [busy, !busy];
    log.ariaBusy = String(busy); // A screen reader then reads the answer once, whole.
  }

  return html("div", { class: "tutor-chat" }, log, form);
}

const note = (text) => html("p", { class: "muted" }, text);

/** Yields the answer's {thinking} and {text} events, and throws unless it ends whole. */
async function* events(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (unfinished + chunk.value).split("\n");
    unfinished = lines.pop();
    for (const event of lines.map((line) => JSON.parse(line))) {
      if (event.error) throw new ApiError(502, event.error);
      if (event.done) return;
      yield event;
    }
  }
  throw new Error("The stream ended early.");
}
