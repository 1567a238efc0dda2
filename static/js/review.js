// The review page. Cards are fetched ahead; a decision that the server refuses brings its card back.
import { byId, secondsTaken, showContentNotice, startTimer } from "./desk.js";
import { get, post } from "./server.js";

const REFILL_BELOW = 5;
const settings = byId("desk").dataset;
const usualReasons = document.querySelectorAll("[data-reason]");

const deck = [];
// Skipped, or decided and not yet answered: the server would offer these again.
const setAside = new Set();
const seen = [];
const decided = new Set();
let showing;
let verdict;
let saving = Promise.resolve();
let unsaved = 0;
let refilling = false;

function cardsIn(fragment) {
  return Array.from(fragment.children, (element) => ({
    id: Number(element.dataset.post),
    revision: Number(element.dataset.revision),
    overturning: element.dataset.overturning.split(" "),
    stage: element.querySelector("[data-stage]"),
    evidence: element.querySelector("[data-evidence]"),
  }));
}

async function fetchCards(query) {
  const template = document.createElement("template");
  template.innerHTML = await (await get(`${settings.cardsUrl}?${query}`)).text();
  return cardsIn(template.content);
}

async function refill() {
  if (refilling || deck.length >= REFILL_BELOW) return;
  refilling = true;
  const known = () => new Set([...setAside, ...deck.map((card) => card.id)]);
  try {
    const cards = await fetchCards(`seen=${[...known()]}`);
    deck.push(...cards.filter((card) => !known().has(card.id) && !decided.has(card.id)));
  } catch {
    complain("More posts could not be fetched. Check the connection, then reload the page.");
  }
  refilling = false;
  show();
}

function show() {
  const [card] = deck;
  byId("working").hidden = !card;
  byId("idle").hidden = Boolean(card) || refilling;
  byId("back").disabled = !seen.length;
  byId("left").textContent = Math.max(byId("left").dataset.count - decided.size, 0).toLocaleString("en");
  if (card === showing) return;
  showing = card;
  byId("stage").replaceChildren(card?.stage ?? "");
  byId("evidence").replaceChildren(card?.evidence ?? "");
  askWhy(null);
  byId("reason").value = card?.reason ?? "";
  startTimer();
}

function complain(message) {
  Object.assign(byId("problem"), { textContent: message, hidden: !message });
}

function askWhy(value) {
  verdict = value;
  byId("verdict").textContent = value;
  byId("why").hidden = !value;
  for (const button of usualReasons) button.hidden = button.dataset.verdict !== value;
  document.querySelector(".choices").hidden = Boolean(value);
}

function advance() {
  const card = deck.shift();
  setAside.add(card.id);
  seen.push(card);
  complain("");
  refill();
  show();
  return card;
}

// Shows a post again as it is now or, without a connection, as it was.
async function bringBack(card, reason = "") {
  const [fresh] = await fetchCards(`post=${card.id}`).catch(() => []);
  deck.unshift({ ...(fresh ?? card), reason });
  show();
}

async function save(card, decision) {
  const unreachable = { problem: "The server could not be reached. Check the connection and decide again." };
  const { ok, status, problem } = await post(settings.decisionsUrl, decision).catch(() => unreachable);
  unsaved -= 1;
  if (ok) {
    setAside.delete(card.id);
    decided.add(card.id);
  } else {
    await bringBack(card, decision.reason);
    complain(`Not saved. ${status === 401 ? "You have been signed out. Reload the page to sign in." : problem}`);
  }
  if (!unsaved) byId("saving").textContent = ok ? "✓ Everything is saved" : "";
  show();
}

function decide(value, reason) {
  if (!reason && showing.overturning.includes(value)) return askWhy(value);
  const decision = { post: showing.id, revision: showing.revision, value, reason, seconds: secondsTaken() };
  byId("reason").blur();
  const card = advance();
  unsaved += 1;
  byId("saving").textContent = "Saving…";
  saving = saving.then(() => save(card, decision));
}

for (const button of document.querySelectorAll("[data-choice]")) {
  // The second half of a double click would decide on a post that nobody has read.
  button.addEventListener("click", ({ detail }) => detail < 2 && decide(button.dataset.choice, ""));
}
for (const button of usualReasons) {
  // These appear under the pointer, in time for the second half of a double click.
  button.addEventListener("click", ({ detail }) => detail < 2 && decide(verdict, button.dataset.reason));
}
byId("why").addEventListener("submit", (event) => {
  event.preventDefault();
  decide(verdict, byId("reason").value.trim());
});
byId("cancel").addEventListener("click", () => askWhy(null));
byId("skip").addEventListener("click", advance);
byId("back").addEventListener("click", () => {
  const card = seen.pop();
  byId("back").disabled = !seen.length;
  saving = saving.then(() => deck.some(({ id }) => id === card.id) || bringBack(card));
});
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

deck.push(...cardsIn(byId("cards").content));
show();
if (deck.length) showContentNotice();
