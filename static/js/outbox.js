// Labels wait here, in the browser's storage, until the server has them. Every tab sends the oldest one
// first, and the server saves each key once, so repeats and reloads do no harm.
import { post } from "./server.js";

const RETRY_MS = 2000;
const { content: url, dataset } = document.querySelector('meta[name="outbox"]');
const PREFIX = `outbox:${dataset.name}:`;

// Sends "settled" (detail: label, problem), "elsewhere" (detail: another tab's label) and "change".
export const events = new EventTarget();
// "", "offline", "signed-out" or "closed".
export let trouble = "";
let sending = false;
const unanswered = new Set();

function announce(name, detail) {
  events.dispatchEvent(new CustomEvent(name, { detail }));
}

export function waiting() {
  const names = Object.keys(localStorage).filter((name) => name.startsWith(PREFIX));
  const labels = names.map((name) => JSON.parse(localStorage.getItem(name))).filter(Boolean);
  return labels.sort((a, b) => a.order - b.order);
}

export function add(fields) {
  // crypto.randomUUID is missing on a local network without TLS.
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  const key = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  const order = Math.max(Date.now(), (waiting().at(-1)?.order ?? 0) + 1);
  const label = { ...fields, key, order, rater: Number(dataset.rater) };
  localStorage.setItem(PREFIX + key, JSON.stringify(label));
  unanswered.add(PREFIX + key);
  // After the next post is on the screen.
  setTimeout(flush);
  return label;
}

async function send(label) {
  const { ok, status, problem } = await post(url, label);
  if (status === 401 || status === 403) return "signed-out";
  if (status === 404) return "closed";
  if (!ok && status !== 400 && status !== 409) return "offline";
  localStorage.removeItem(PREFIX + label.key);
  unanswered.delete(PREFIX + label.key);
  announce("settled", { label, problem });
  return "";
}

async function flush() {
  if (sending) return;
  sending = true;
  do {
    const [oldest] = waiting();
    trouble = oldest ? await send(oldest).catch(() => "offline") : "";
  } while (!trouble && waiting().length);
  sending = false;
  announce("change");
}

addEventListener("storage", ({ key, newValue, oldValue }) => {
  if (!key?.startsWith(PREFIX)) return;
  if (newValue) announce("elsewhere", JSON.parse(newValue));
  // Another tab sent one of ours, and only that tab heard the answer. Asking again is safe.
  else if (unanswered.has(key)) send(JSON.parse(oldValue)).catch(() => {});
});

addEventListener("online", flush);
setInterval(flush, RETRY_MS);
flush();
