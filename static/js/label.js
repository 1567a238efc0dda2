// The labelling page. Posts are fetched ahead and labels leave through the outbox, so no key waits for the network.
import { byId, checkGuidelines, interrupt, keepFresh, onKey, secondsTaken, showContentNotice, startTimer } from "./desk.js";
import { marksIn, startMarking } from "./marking.js";
import * as outbox from "./outbox.js";
import * as questions from "./questions.js";
import * as recent from "./recent.js";
import { getJson } from "./server.js";

const REFILL_BELOW = 30;
const settings = byId("desk").dataset;

let queue = [];
let batches = [];
let capped = false;
let showing;
const undoable = [];
// Counts what is answered here, since a reply that was on its way meanwhile is out of date.
let changes = 0;
let refreshing = false;

// One post can be dealt again for a question.
const slot = (post) => `${post.id}:${post.question ?? 0}`;
const waitingLabels = () => outbox.waiting().filter((item) => !item.decision);

function take(work) {
  const pending = new Map(work.posts.map((post) => [slot(post), post]));
  const isKept = (post) => post.replaces || pending.has(slot(post));
  capped = work.left_today !== null && work.left_today <= work.posts.length;
  const lost = capped ? [] : queue.filter((post) => !isKept(post));
  queue = queue.filter(isKept);
  for (const post of queue) pending.delete(slot(post));
  queue.push(...pending.values());
  batches = work.batches;
  if (lost.length) byId("withdrawn").hidden = false;
  if (lost.includes(showing)) interrupt("post-changed");
}

async function refresh() {
  if (refreshing || waitingLabels().length) return;
  refreshing = true;
  const before = changes;
  const { ok, body } = await getJson(settings.queueUrl);
  refreshing = false;
  if (!ok) return;
  if (changes !== before) return refresh();
  take(body);
  checkGuidelines(body.guidelines_version, hasDraft());
  show();
}

function count(post, step) {
  const batch = batches.find(({ number }) => number === post.batch);
  if (batch) Object.assign(batch, { pending: batch.pending - step, labelled: batch.labelled + step });
}

function showPosition(post) {
  const batch = batches.find(({ number }) => number === post?.batch);
  byId("position").textContent = post?.replaces ? outbox.word("changing") : "";
  if (!batch) return;
  const done = batch.labelled + batch.skipped;
  const due = batch.due && new Date(`${batch.due}T12:00`).toLocaleDateString(document.documentElement.lang, { day: "numeric", month: "long" });
  const values = { BATCH: batch.number, POST: done + 1, ALL: done + batch.pending, LEFT: batches.reduce((sum, { pending }) => sum + pending, 0), DATE: due };
  const parts = ["position", "left", ...(due ? ["due"] : [])].map(outbox.word);
  byId("position").textContent = parts.join(" · ").replace(/[A-Z]{3,}/g, (name) => values[name]);
  byId("batch-progress").value = done / Math.max(done + batch.pending, 1);
}

async function showAssistance(post) {
  byId("assistance").hidden = true;
  for (const upcoming of queue.slice(0, 3)) {
    if (upcoming.assisted) upcoming.assistance ??= recent.explanationOf(upcoming.id);
  }
  const html = await post?.assistance;
  if (html && post === showing) Object.assign(byId("assistance"), { innerHTML: html, hidden: false });
}

const hasDraft = () => !byId("note-field").hidden || !byId("marking-hint").hidden || (questions.isAsking() && !showing.question);

function show() {
  const [post] = queue;
  const more = batches.some(({ pending }) => pending > 0);
  const idle = post ? "" : !more ? (batches.length ? "finished" : "empty") : capped ? "capped" : "waiting";
  for (const name of ["finished", "empty", "capped", "waiting"]) byId(`idle-${name}`).hidden = name !== idle;
  byId("working").hidden = !post;
  byId("add-note").disabled = byId("mark-words").disabled = !post;
  byId("undo").disabled = !undoable.length;
  showPosition(post);
  if (post === showing) return;
  if (!showing) showContentNotice();
  showing = post;
  const { note = "", marks = [] } = post?.draft ?? {};
  byId("text").textContent = post?.text ?? "";
  byId("context-text").textContent = post?.context ?? "";
  byId("context").hidden = !post?.context;
  byId("note").value = note;
  byId("note-field").hidden = !note;
  byId("marking-hint").hidden = true;
  if (marks.length) startMarking(byId("text"), post.text, marks);
  if (byId("working").getBoundingClientRect().top < 0) byId("working").scrollIntoView();
  showAssistance(post);
  startTimer();
  questions.stopAsking();
  // A post that is dealt for one question has its label. It can only be answered or skipped.
  byId("question-only").hidden = !post?.question;
  for (const button of byId("choices").children) button.hidden = Boolean(post?.question) && ![post.label, "skip"].includes(button.dataset.choice);
  if (post?.question && questions.following(post.label, post.question).length) choose(post.label);
}

function choose(value) {
  const asked = questions.following(value, showing.question);
  questions.ask(asked, { value, answers: showing.draft?.answers, done: (answers) => save(value, answers) });
}

function save(value, answers) {
  const { assistance, draft, replaces, ...shown } = showing;
  const label = outbox.add({
    post: shown.id,
    question: shown.question,
    value,
    answers,
    replaces,
    seconds: secondsTaken(),
    note: byId("note").value.toWellFormed().replaceAll("\0", ""),
    marks: marksIn(byId("text")),
    guidelines_version: Number(settings.guidelinesVersion),
    shown,
  });
  noteAnswer(label);
  undoable.push(label);
  recent.add(label);
  byId("withdrawn").hidden = true;
  if (replaces) history.replaceState(null, "", location.pathname);
  checkGuidelines();
  show();
}

function noteAnswer({ value, shown }, draft) {
  const others = queue.filter((post) => slot(post) !== slot(shown));
  const undone = value === "undo";
  if (undone === (others.length === queue.length)) count(shown, undone ? -1 : 1);
  queue = undone ? [{ ...shown, draft }, ...others] : others;
  changes += 1;
}

function undo() {
  const label = undoable.pop();
  const { post, question, key, shown, note, marks, answers } = label;
  noteAnswer(outbox.add({ post, question, value: "undo", replaces: key, shown }), { note, marks, answers });
  recent.remove(label);
  show();
}

onKey(questions.press);
onKey((key) => {
  // While a note is open, Backspace is meant for its text.
  if (key !== "backspace" || byId("note-field").hidden) return false;
  byId("note").focus();
  return true;
});
for (const button of document.querySelectorAll("[data-choice]")) {
  // The second half of a double click would label a post that nobody has read.
  button.addEventListener("click", ({ detail }) => detail < 2 && choose(button.dataset.choice));
}
byId("undo").addEventListener("click", undo);
byId("add-note").addEventListener("click", () => {
  byId("note-field").hidden = false;
  byId("note").focus();
});
byId("note").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  byId("note").blur();
});
byId("mark-words").addEventListener("click", () => {
  startMarking(byId("text"), showing.text, marksIn(byId("text")));
  byId("marking-hint").hidden = false;
  byId("text").querySelector(".word")?.focus();
});

outbox.events.addEventListener("settled", ({ detail: { item, problem, reply } }) => {
  if (item.decision) return;
  recent.settle(item, problem);
  if (problem && undoable.includes(item)) undoable.splice(undoable.indexOf(item), 1);
  // The reply names the next post. If that is not the one on the screen, the batches have changed.
  const isAsExpected = !problem && reply.next && showing && slot(reply.next) === slot(showing);
  const isRunningOut = queue.length < REFILL_BELOW && queue.length < batches.reduce((sum, { pending }) => sum + pending, 0);
  const hasNewGuidelines = reply.guidelines_version > Number(settings.guidelinesVersion);
  if (!isAsExpected || isRunningOut || hasNewGuidelines) refresh();
});
outbox.events.addEventListener("retried", ({ detail }) => detail.value !== "undo" && recent.add(detail));
outbox.events.addEventListener("elsewhere", ({ detail }) => {
  if (detail.decision) return;
  noteAnswer(detail);
  show();
});

const work = JSON.parse(byId("work").textContent);
take(work);
for (const label of waitingLabels()) {
  noteAnswer(label);
  if (label.value !== "undo") recent.add(label);
}
if (work.change) queue.unshift(work.change);
show();
keepFresh(refresh);
