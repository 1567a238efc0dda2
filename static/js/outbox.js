// Labels and decisions wait here, in the browser's storage, until the server has them. Every tab sends the oldest
// one first, and the server saves each key once, so repeats and reloads do no harm. What the server refuses stays
// on every page until its owner has dealt with it.
import * as server from "./server.js";

const RETRY_MS = 2000;
const box = document.getElementById("outbox");
const WAITING = `outbox:${box.dataset.name}:`;
const REFUSED = `refused:${box.dataset.name}:`;

// Sends "settled" (detail: item, problem, reply), "elsewhere" (detail: another tab's item), "again" (detail: a
// refused decision, to look at again), "retried" (detail: a refused label's new item) and "change".
export const events = new EventTarget();
let sending = false;
const unanswered = new Set();

export const word = (name) => box.querySelector("template").content.querySelector(`[data-word="${name}"]`).textContent;

function announce(name, detail) {
  return events.dispatchEvent(new CustomEvent(name, { detail, cancelable: true }));
}

function stored(prefix) {
  const names = Object.keys(localStorage).filter((name) => name.startsWith(prefix));
  const items = names.map((name) => JSON.parse(localStorage.getItem(name))).filter(Boolean);
  return items.sort((a, b) => a.order - b.order);
}

export const waiting = () => stored(WAITING);
export const refused = () => stored(REFUSED);

// `shown` is the post as the person saw it. `decision` marks a reviewer's work. The rest goes to the server.
export function add(fields) {
  // crypto.randomUUID is missing on a local network without TLS.
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  const key = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  const item = { ...fields, key, order: Math.max(Date.now(), (waiting().at(-1)?.order ?? 0) + 1) };
  localStorage.setItem(WAITING + key, JSON.stringify(item));
  unanswered.add(WAITING + key);
  // After the next post is on the screen.
  setTimeout(flush);
  return item;
}

// Returns whether the server answered for good.
async function send(item) {
  const { order, shown, decision, ...fields } = item;
  const { ok, status, body, isJson } = await server.post(decision ? box.dataset.decisionsUrl : box.dataset.labelsUrl, fields);
  if (!ok && !(isJson && ([400, 409].includes(status) || server.trouble === "no-role"))) return false;
  const problem = ok ? "" : (body.detail ?? Object.values(body).flat().join(" "));
  // Another tab may have heard this already, and the person may have dismissed it there.
  if (problem && localStorage.getItem(WAITING + item.key)) {
    localStorage.setItem(REFUSED + item.key, JSON.stringify({ ...item, problem, standing: body.standing }));
  }
  localStorage.removeItem(WAITING + item.key);
  unanswered.delete(WAITING + item.key);
  announce("settled", { item, problem, reply: body });
  return true;
}

async function flush() {
  announce("change");
  if (sending) return;
  sending = true;
  let oldest;
  while (([oldest] = waiting()) && oldest && (await send(oldest)));
  sending = false;
  show();
}

function entryFor({ problem, standing, ...item }) {
  const entry = box.querySelector("template").content.querySelector("article").cloneNode(true);
  const part = (name) => entry.querySelector(`[data-part="${name}"]`);
  const dismiss = () => {
    localStorage.removeItem(REFUSED + item.key);
    show();
  };
  Object.assign(part("value"), { className: `badge ${item.value}`, textContent: word(item.value) });
  part("problem").textContent = problem;
  part("text").textContent = item.shown.text;
  part("note").textContent = item.note || item.reason || "";
  part("dismiss").onclick = dismiss;
  const action = part(item.decision ? "look" : standing ? "replace" : "retry");
  action.hidden = false;
  action.onclick = () => {
    dismiss();
    if (!item.decision) announce("retried", add({ ...item, replaces: standing ?? item.replaces }));
    else if (announce("again", item)) location.assign(`${box.dataset.postsUrl}${item.post}/`);
  };
  return entry;
}

function show() {
  for (const notice of box.querySelectorAll("[data-trouble]")) notice.hidden = notice.dataset.trouble !== server.trouble;
  box.querySelector("[data-signed-in]").textContent = server.signedIn;
  const items = refused();
  const list = document.getElementById("refused");
  // Rewritten only when it changes, or a screen reader would repeat it.
  const keys = items.map(({ key }) => key).join();
  if (keys !== (list.dataset.keys ?? "")) list.replaceChildren(...items.map(entryFor));
  list.dataset.keys = keys;
  announce("change");
}

addEventListener("storage", ({ key, newValue, oldValue }) => {
  if (key?.startsWith(REFUSED)) show();
  if (!key?.startsWith(WAITING)) return;
  if (newValue) announce("elsewhere", JSON.parse(newValue));
  // Another tab sent one of ours, and only that tab heard the answer. Asking again is safe.
  else if (unanswered.has(key)) send(JSON.parse(oldValue));
});

server.events.addEventListener("trouble", show);
addEventListener("online", flush);
setInterval(flush, RETRY_MS);
flush();
