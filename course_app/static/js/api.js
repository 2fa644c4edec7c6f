// Calls to the site's API, made as the course teaches: a timeout, and bounded retries with jittered backoff.

import { say } from "./words.js";

const TIMEOUT_MS = 30_000;
const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 15_000;
const RETRYABLE_STATUSES = new Set([0, 408, 429, 500, 502, 503, 504]);

/** `status` is 0 when no reply came. `body` is the reply's JSON, if it had any. */
export class ApiError extends Error {
  constructor(status, message, body = null, retryAfterMs = 0) {
    super(message);
    Object.assign(this, { name: "ApiError", status, body, retryAfterMs });
  }
}

/** Unlike crypto.randomUUID, this also works on a site served over plain HTTP. */
export function newIdempotencyKey() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * Resolves to the reply's JSON, or rejects with an ApiError (or the signal's reason).
 * A POST is retried by default only if it has an idempotency key. `onRetry(error, waitMs)` hears of each wait.
 */
export async function api(method, path, body, { idempotencyKey, retries, signal, onRetry } = {}) {
  retries ??= method === "POST" && !idempotencyKey ? 0 : 4;
  for (let attempt = 0; ; attempt++) {
    try {
      const timeout = AbortSignal.timeout(TIMEOUT_MS);
      const response = await send(method, path, body, {
        idempotencyKey,
        signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
      });
      return response.status === 204 ? null : await response.json();
    } catch (cause) {
      signal?.throwIfAborted();
      const error = cause instanceof ApiError ? cause : new ApiError(0, say("The server cannot be reached."));
      if (attempt >= retries || !RETRYABLE_STATUSES.has(error.status) || error.retryAfterMs > LONGEST_WAIT_MS) throw error;
      const waitMs = error.retryAfterMs + Math.random() * Math.min(LONGEST_WAIT_MS, FIRST_WAIT_MS * 2 ** attempt);
      onRetry?.(error, waitMs);
      await sleep(waitMs, signal);
    }
  }
}

/** One attempt, resolving to a successful Response whose body is unread, for callers that stream it. */
export async function send(method, path, body, { idempotencyKey, signal } = {}) {
  const attempt = () =>
    fetch(path, {
      method,
      signal,
      body: body == null ? undefined : JSON.stringify(body, wellFormed),
      headers: {
        "Content-Type": "application/json",
        "X-CSRFToken": meta("csrf-token").content,
        ...(idempotencyKey && { "Idempotency-Key": idempotencyKey }),
      },
    });
  let response = await attempt();
  if (response.status === 403 && (await adoptLogin(signal))) response = await attempt();
  if (response.ok) return response;
  const reply = await response.json().catch(() => null); // A proxy's error page is not JSON.
  const retryAfterMs = 1000 * (Number(response.headers.get("Retry-After")) || 0);
  const message = reply?.error ?? say("The server answered {status}.", { status: response.status });
  throw new ApiError(response.status, message, reply, retryAfterMs);
}

/** Takes up a login made in another tab, but never another user's: this page's work is not theirs. */
async function adoptLogin(signal) {
  const response = await fetch("/api/login", { signal });
  if (!response.ok) return false;
  const login = await response.json();
  const user = meta("user-id");
  if (user.content && user.content !== String(login.user)) {
    throw new ApiError(401, say("Somebody else is signed in to this browser now. Sign in again to continue."));
  }
  user.content = login.user;
  meta("csrf-token").content = login.csrf_token;
  return true;
}

/** Replaces lone surrogates, such as half an emoji, since the server refuses JSON that holds one. */
function wellFormed(_key, value) {
  return typeof value === "string" ? value.toWellFormed() : value;
}

function meta(name) {
  return (
    document.querySelector(`meta[name="${name}"]`) ??
    document.head.appendChild(Object.assign(document.createElement("meta"), { name }))
  );
}

function sleep(ms, signal) {
  return new Promise((resolve, reject) => {
    setTimeout(resolve, ms);
    signal?.addEventListener("abort", () => reject(signal.reason), { once: true });
  });
}

/** The address of a route for one programming language. The routes take Python by default. */
export const inLanguage = (path, language) => (language === "python" ? path : `${path}?language=${language}`);
