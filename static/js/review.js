// The review page. Cards are fetched ahead and decisions leave through the outbox, so no key waits for the network.
// The card on the screen changes only at the reviewer's key, or behind a notice that takes the keys away.
import { byId, checkGuidelines, interrupt, keepFresh, onKey, secondsTaken, showContentNotice, startTimer } from "./desk.js";
import * as outbox from "./outbox.js";
import * as questions from "./questions.js";
import { getHtml, trouble } from "./server.js";

const REFILL_BELOW = 5;
const settings = byId("desk").dataset;
const usualReasons = document.querySelectorAll("[data-reason]");

let deck = [];
// Skipped, or decided and not yet answered: the server would offer these again.
const setAside = new Set(outbox.waiting().filter((item) => item.decision).map((item) => item.post));
// The revision that each post has after this page's own decision.
const decided = new Map();
const seen = [];
let showing;
let draft;
let refilling = false;

function cardsIn(fragment) {
  checkGuidelines(Number(fragment.querySelector("[data-guidelines]").dataset.guidelines), Boolean(draft) || questions.isAsking());
  return Array.from(fragment.querySelectorAll("[data-post]"), (element) => ({
    id: Number(element.dataset.post),
    revision: Number(element.dataset.revision),
    overturning: element.dataset.overturning.split(" "),
    agreed: JSON.parse(element.querySelector("script").textContent),
    stage: element.querySelector("[data-stage]"),
    evidence: element.querySelector("[data-evidence]"),
  }));
}

// Null without an answer.
async function fetchCards(query) {
  const { ok, body } = await getHtml(`${settings.cardsUrl}?${query}`);
  return ok ? cardsIn(Object.assign(document.createElement("template"), { innerHTML: body }).content) : null;
}

async function refill() {
  if (refilling || deck.length >= REFILL_BELOW) return;
  refilling = true;
  const known = () => new Set([...setAside, ...deck.map((card) => card.id)]);
  const cards = (await fetchCards(`seen=${[...known()]}`)) ?? [];
  deck.push(...cards.filter((card) => !known().has(card.id) && card.revision >= (decided.get(card.id) ?? 0)));
  refilling = false;
  show();
}

// Drops the cards that have changed. Those that still need a decision come back at the end.
async function refresh() {
  const asked = deck.filter((card) => !card.own).slice(0, REFILL_BELOW);
  const fresh = asked.length ? await fetchCards(`post=${asked.map((card) => card.id)}`) : [];
  if (!fresh) return;
  const isStale = (card) => asked.includes(card) && !card.own && !fresh.some(({ id, revision }) => id === card.id && revision === card.revision);
  if (showing && isStale(showing)) interrupt("post-changed");
  deck = deck.filter((card) => !isStale(card));
  show();
  await refill();
}

function show() {
  const [card] = deck;
  byId("working").hidden = !card;
  byId("idle").hidden = Boolean(card) || refilling || Boolean(trouble);
  byId("back").disabled = !seen.length;
  byId("left").textContent = Math.max(byId("left").dataset.count - decided.size, 0).toLocaleString(document.documentElement.lang);
  if (card === showing) return;
  if (!showing) showContentNotice();
  showing = card;
  byId("stage").replaceChildren(card?.stage ?? "");
  byId("evidence").replaceChildren(card?.evidence ?? "");
  byId("own").hidden = !card?.own;
  if (card?.own) Object.assign(byId("own").querySelector(".badge"), { className: `badge ${card.own.value}`, textContent: outbox.word(card.own.value) });
  byId("all-questions").setAttribute("aria-pressed", false);
  byId("reason").value = card?.reason ?? "";
  questions.stopAsking();
  askWhy(undefined);
  startTimer();
}

function askWhy(decision) {
  draft = decision;
  byId("verdict").textContent = decision ? outbox.word(decision.value) : "";
  byId("why").hidden = !decision;
  for (const button of usualReasons) button.hidden = button.dataset.verdict !== decision?.value;
  byId("choices").hidden = Boolean(decision);
}

function advance() {
  const card = deck.shift();
  setAside.add(card.id);
  seen.push(card);
  checkGuidelines();
  refill();
  show();
}

// The questions on which the experts agree are not asked, unless the reviewer wants to go through them all.
function choose(value) {
  const agreed = { ...showing.agreed[value], ...showing.own?.answers };
  const all = showing.own || byId("all-questions").getAttribute("aria-pressed") === "true";
  const isOpen = ({ dataset }) => dataset.kind !== "text" && !Object.hasOwn(agreed, dataset.name);
  const done = (answers) => (showing.overturning.includes(value) ? askWhy({ value, answers }) : decide({ value, answers }, ""));
  questions.ask(questions.following(value).filter((question) => all || isOpen(question)), { value, answers: agreed, done });
}

function decide({ value, answers }, reason) {
  const card = showing;
  card.own = outbox.add({
    decision: true,
    post: card.id,
    revision: card.revision,
    replaces: card.own?.key,
    value,
    answers,
    reason: reason.toWellFormed().replaceAll("\0", ""),
    seconds: secondsTaken(),
    guidelines_version: Number(settings.guidelinesVersion),
    shown: { text: card.stage.querySelector(".large").textContent },
  });
  // The card is now as the server will have it, so going back needs no request.
  card.revision += 1;
  card.overturning.push(value === "xenophobic" ? "non-xenophobic" : "xenophobic");
  decided.set(card.id, card.revision);
  byId("reason").blur();
  advance();
}

function putOnTop(card) {
  deck = [card, ...deck.filter(({ id }) => id !== card.id)];
  show();
}

onKey(questions.press);
for (const button of document.querySelectorAll("[data-choice]")) {
  // The second half of a double click would decide on a post that nobody has read.
  button.addEventListener("click", ({ detail }) => detail < 2 && choose(button.dataset.choice));
}
for (const button of usualReasons) {
  // These appear under the pointer, in time for the second half of a double click.
  button.addEventListener("click", ({ detail }) => detail < 2 && decide(draft, button.dataset.reason));
}
byId("why").addEventListener("submit", (event) => {
  event.preventDefault();
  if (byId("reason").value.trim()) decide(draft, byId("reason").value.trim());
});
byId("cancel").addEventListener("click", () => askWhy(undefined));
byId("skip").addEventListener("click", ({ detail }) => detail < 2 && advance());
byId("back").addEventListener("click", () => putOnTop(seen.pop()));
byId("all-questions").addEventListener("click", ({ currentTarget: button }) => button.setAttribute("aria-pressed", button.getAttribute("aria-pressed") !== "true"));

outbox.events.addEventListener("settled", ({ detail: { item, problem } }) => {
  if (!item.decision) return;
  // A refused one waits above the page, with its reason, and not in the queue as well.
  if (problem) decided.delete(item.post);
  else setAside.delete(item.post);
  show();
});
outbox.events.addEventListener("again", async (event) => {
  event.preventDefault();
  const { post, reason } = event.detail;
  const unseen = deck;
  // Nothing is on the screen until the card has come, so no key can act on another.
  [deck, refilling] = [[], true];
  show();
  const [card] = (await fetchCards(`post=${post}`)) ?? [];
  [deck, refilling] = [unseen, false];
  if (card) putOnTop({ ...card, reason });
  else show();
});

deck = cardsIn(byId("cards").content).filter((card) => !setAside.has(card.id));
show();
keepFresh(refresh);
