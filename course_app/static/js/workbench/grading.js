// Sends code to be run or graded. A submission keeps its idempotency key until the server has acknowledged it, so
// neither a retry nor an impatient second click can store it twice.

import { api, newIdempotencyKey } from "../api.js";
import { say } from "../words.js";

let unacknowledged = null;

export const isWaiting = (submission) => ["queued", "running"].includes(submission.status);

/**
 * Resolves to the graded submission. `onWait(text)` hears why that is taking a while, and `onFirstFailure(submission)`
 * hears once of a check that has failed while others are still running.
 */
export async function submit({ exercise, language }, code, { onWait, onFirstFailure }) {
  if (unacknowledged?.code !== code) unacknowledged = { code, idempotencyKey: newIdempotencyKey() };
  const options = { idempotencyKey: unacknowledged.idempotencyKey, onRetry: reportRetry(onWait) };
  const post = (more) => api("POST", "/api/submissions", { exercise, language, code, ...more }, options);
  const submission = await post({ until_first_failure: true });
  unacknowledged = null;
  if (!submission.first_failure) return awaitVerdict(submission, { onWait, onFirstFailure });
  onFirstFailure(submission);
  // The same key gives the same submission, as soon as it has its verdict. If this request fails, polling takes over.
  return awaitVerdict(await post().catch(() => submission), { onWait });
}

export async function awaitVerdict(submission, { onWait, onFirstFailure }) {
  while (isWaiting(submission)) {
    if (submission.first_failure) {
      onFirstFailure?.(submission);
      onFirstFailure = null;
    } else if (submission.note) {
      onWait(say("Your submission is stored and waits.") + " " + submission.note);
    } else if (submission.position) {
      onWait(say("Your submission is stored and waits, with {count} ahead of it. You can leave this page.", { count: submission.position }));
    } else {
      onWait(say("Your submission is stored and waits to be graded. You can leave this page."));
    }
    await new Promise((resolve) => setTimeout(resolve, 1000 * submission.retry_after * (1 + Math.random() / 2)));
    const options = { retries: Infinity, onRetry: reportRetry(onWait) };
    submission = await api("GET", `/api/submissions/${submission.id}`, null, options);
  }
  return submission;
}

/** A run changes nothing, so it is safe to repeat without a key. */
export function run({ exercise, language }, code, { check, faults }, onWait, signal) {
  return api("POST", "/api/runs", { exercise, language, code, check, faults }, {
    retries: 3,
    onRetry: reportRetry(onWait),
    signal,
  });
}

function reportRetry(onWait) {
  return (error, waitMs) =>
    onWait(error.message + " " + say("Trying again in {seconds} s…", { seconds: Math.round(waitMs / 100) / 10 }));
}
