// Asks the codebook's questions, one at a time, in the place of the buttons for the label.
import { byId } from "./desk.js";

const panel = byId("questions");
const sections = [...panel.querySelectorAll("section")];
let asking;
let typed = "";

const optionsOf = (section) => [...section.querySelectorAll("[data-option]")];
const isChosen = (button) => button.getAttribute("aria-pressed") === "true";

export const isAsking = () => Boolean(asking);

// The questions that follow this label, or the one with this id.
export function following(value, only = 0) {
  const fits = ({ dataset }) => ["", value].includes(dataset.when) && [0, Number(dataset.id)].includes(only);
  return value === "skip" ? [] : sections.filter(fits);
}

// Calls `done` with the answers by name. Going back from the first question ends it without a call.
export function ask(questions, { value, answers = {}, done }) {
  if (!questions.length) return done({});
  const known = Object.entries(answers).filter(([name]) => questions.some(({ dataset }) => dataset.name === name));
  asking = { questions, answers: Object.fromEntries(known), done, place: 0 };
  Object.assign(byId("asked-after"), { className: `badge ${value}`, textContent: byId("choices").querySelector(`[data-choice="${value}"] span`).textContent });
  show();
}

export function stopAsking() {
  asking = undefined;
  show();
}

function show() {
  const current = asking?.questions[asking.place];
  typed = "";
  panel.hidden = !current;
  byId("choices").hidden = Boolean(current);
  for (const section of sections) section.hidden = section !== current;
  if (!current) return;
  const answer = asking.answers[current.dataset.name];
  for (const button of optionsOf(current)) button.setAttribute("aria-pressed", [answer].flat().includes(button.dataset.option));
  byId("question-place").textContent = `${asking.place + 1} / ${asking.questions.length}`;
  const field = current.querySelector("textarea");
  if (field) field.value = answer ?? "";
  (field ?? current.querySelector("h2")).focus({ preventScroll: true });
  panel.scrollIntoView({ block: "nearest" });
}

function confirm() {
  const current = asking.questions[asking.place];
  const { name, kind } = current.dataset;
  const chosen = optionsOf(current).filter(isChosen).map((button) => button.dataset.option);
  const text = current.querySelector("textarea")?.value.toWellFormed().replaceAll("\0", "");
  const answer = { multiple: chosen, text }[kind] ?? chosen[0];
  if (answer === undefined) return;
  asking.answers[name] = answer;
  asking.place += 1;
  if (asking.place < asking.questions.length) return show();
  const { done, answers } = asking;
  stopAsking();
  done(answers);
}

function goBack() {
  asking.place -= 1;
  if (asking.place < 0) stopAsking();
  else show();
}

function choose(button) {
  const section = button.closest("section");
  if (section.dataset.kind === "multiple") return button.setAttribute("aria-pressed", !isChosen(button));
  for (const other of optionsOf(section)) other.setAttribute("aria-pressed", other === button);
  confirm();
}

// Returns whether the key was for the questions.
export function press(key) {
  if (!asking) return false;
  if (key === "enter") confirm();
  else if (typed && ["escape", "backspace"].includes(key)) typed = "";
  else if (["escape", "backspace"].includes(key) || (key === "0" && !typed)) goBack();
  else if (/^\d$/.test(key)) {
    const options = optionsOf(asking.questions[asking.place]);
    typed += key;
    const matching = options.filter(({ dataset }) => dataset.digits.startsWith(typed));
    const found = matching.find(({ dataset }) => dataset.digits === typed);
    if (found || !matching.length) typed = "";
    if (found) choose(found);
  } else return false;
  return true;
}

panel.addEventListener("click", ({ target, detail }) => {
  // The second half of a double click would answer a question that nobody has read.
  if (detail > 1 || !asking) return;
  if (target.closest("[data-option]")) choose(target.closest("[data-option]"));
  else if (target.closest("[data-next]")) confirm();
  else if (target.closest("[data-back]")) goBack();
});
panel.addEventListener("keydown", (event) => {
  if (!event.target.matches("textarea") || event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  event.stopPropagation();
  if (!event.repeat) confirm();
});
