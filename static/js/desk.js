// What labelling and review share: keys, the guidelines, hiding the text, and looking after the reader.

const RESTED_AFTER_MS = 5 * 60 * 1000;

export const byId = (id) => document.getElementById(id);

function keyOf({ code, key }) {
  // Digits go by position, so AZERTY needs no Shift and the number pad works with Num Lock off.
  const digit = code.match(/^(?:Digit|Numpad)(\d)$/);
  if (digit) return digit[1];
  if (key === "Backspace") return "0";
  // Letters go by what is printed on the key, unless that is not a Latin letter, as in Cyrillic.
  if (/^[a-z0-9]+$/i.test(key)) return key.toLowerCase();
  return /^\p{L}$/u.test(key) ? code.replace("Key", "").toLowerCase() : "";
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  if (event.target.matches("input, textarea")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  // A held Enter or Space on a focused button would otherwise label again and again.
  if (event.repeat && event.target.matches("button") && [" ", "Enter"].includes(event.key)) event.preventDefault();
  const controls = document.querySelectorAll(`[data-key="${keyOf(event)}"]`);
  const control = [...controls].find((candidate) => !candidate.closest("[hidden]"));
  if (!control) return;
  event.preventDefault();
  if (event.repeat) return;
  if (control.matches("input")) control.focus();
  else control.click();
});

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
