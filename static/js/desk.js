// What labelling and review share: keys, staying up to date, the guidelines, and looking after the reader.
import * as outbox from "./outbox.js";
import * as server from "./server.js";

const REFRESH_MS = 10 * 1000;
const RESTED_AFTER_MS = 5 * 60 * 1000;

export const byId = (id) => document.getElementById(id);

function keyOf({ code, key }) {
  // Digits go by position, so AZERTY needs no Shift and the number pad works with Num Lock off.
  const digit = code.match(/^(?:Digit|Numpad)(\d)$/);
  if (digit) return digit[1];
  // Letters go by what is printed on the key, unless that is not a Latin letter, as in Cyrillic.
  if (/^[a-z0-9]+$/i.test(key)) return key.toLowerCase();
  return /^\p{L}$/u.test(key) ? code.replace("Key", "").toLowerCase() : "";
}

// A handler returns whether the key was its own. Other keys press the button that names them.
const keyHandlers = [];
export const onKey = (handler) => keyHandlers.push(handler);

function pressButton(key) {
  const controls = document.querySelectorAll(`[data-key="${key === "backspace" ? "0" : key}"]`);
  const control = [...controls].find((candidate) => !candidate.closest("[hidden]"));
  if (control?.matches("input")) control.focus();
  else control?.click();
  return Boolean(control);
}

document.addEventListener("keydown", (event) => {
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  if (byId("desk").hidden || document.querySelector("dialog[open]")) return;
  const key = keyOf(event);
  if (event.target.matches("input, textarea")) {
    if (key !== "escape") return;
    event.target.blur();
    if (!event.target.closest("#questions")) return;
  }
  // Enter and Space belong to the control that has the focus, but holding them must not press it again and again.
  if ([" ", "Enter"].includes(event.key) && event.target.matches("button, summary, a")) return event.repeat && event.preventDefault();
  if (!event.repeat && [...keyHandlers, pressButton].some((handler) => handler(key))) event.preventDefault();
});

// A clicked button would keep the focus, and Space, pressed to scroll, would press it on the next post.
document.addEventListener("click", ({ target, detail }) => detail && target.closest("main :is(button, summary)")?.blur(), true);

// For when the page changes by itself. No key reaches the next post until the reader has said that they know.
export function interrupt(notice) {
  if (!byId(notice).open) byId(notice).showModal();
}

let latestGuidelines = 0;

// It waits for the next call while the reader is in the middle of a post.
export function checkGuidelines(version = 0, busy = false) {
  latestGuidelines = Math.max(latestGuidelines, version);
  // Reading them needs a connection. Until there is one, labels record the version that is on this page.
  if (!busy && !server.trouble && latestGuidelines > Number(byId("desk").dataset.guidelinesVersion)) interrupt("guidelines-changed");
}

export function keepFresh(refresh) {
  const ifInView = () => document.hidden || refresh();
  setInterval(ifInView, REFRESH_MS);
  for (const name of ["focus", "online", "visibilitychange"]) addEventListener(name, ifInView);
}

function showSaving() {
  byId("desk").hidden = server.STOPS.includes(server.trouble);
  const { length } = outbox.waiting();
  const settled = outbox.word(outbox.refused().length ? "refused" : "all-saved");
  const message = !length ? settled : server.trouble ? `${outbox.word("waiting")} ${length}` : outbox.word("saving");
  // Rewritten only when it changes, or a screen reader would repeat it.
  if (byId("saving").textContent !== message) byId("saving").textContent = message;
}

outbox.events.addEventListener("change", showSaving);
showSaving();

function toggle(name, apply) {
  const button = byId(name);
  const set = (on) => {
    button.setAttribute("aria-pressed", on);
    sessionStorage.setItem(name, on);
    apply(on);
  };
  set(sessionStorage.getItem(name) === "true");
  button.addEventListener("click", () => set(button.getAttribute("aria-pressed") !== "true"));
}

toggle("toggle-guidelines", (on) => (byId("guidelines").hidden = !on));
byId("close-guidelines").addEventListener("click", () => byId("toggle-guidelines").click());
toggle("toggle-text", (on) => byId("desk").classList.toggle("text-hidden", on));

// Once a day.
export function showContentNotice() {
  const today = new Date().toDateString();
  if (localStorage.getItem("content-notice") === today) return;
  byId("content-notice").addEventListener("close", () => {
    localStorage.setItem("content-notice", today);
    startTimer();
  });
  byId("content-notice").showModal();
}

let shownAt = Date.now();
let stretchStart = Date.now();

export function startTimer() {
  shownAt = Date.now();
}

// The time spent on the post that is showing. A long stretch of work brings up the break reminder.
export function secondsTaken() {
  const reminder = byId("break-reminder");
  const now = Date.now();
  const rested = now - shownAt > RESTED_AFTER_MS;
  if (rested || now - stretchStart > reminder.dataset.minutes * 60 * 1000) {
    reminder.hidden = rested;
    stretchStart = now;
  }
  return Math.max(now - shownAt, 0) / 1000;
}

byId("break-reminder").querySelector("button").addEventListener("click", () => (byId("break-reminder").hidden = true));
