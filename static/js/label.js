// The labelling page. Posts are fetched ahead and labels leave through the outbox, so no key waits for the network.
import { byId, secondsTaken, showContentNotice, startTimer } from "./desk.js";
import { marksIn, startMarking } from "./marking.js";
import * as outbox from "./outbox.js";
import * as recent from "./recent.js";
import { get } from "./server.js";

const REFILL_BELOW = 30;
const REFILL_PAUSE_MS = 2000;
const IDLE_PAUSE_MS = 15000;
const settings = byId("desk").dataset;

let queue = [];
let batches = [];
let capped = false;
let showing;
// Posts answered in this browser, which a slow reply may still list as pending.
const answered = new Set();
const undoable = [];
let changes = 0;
let nextRefill = 0;

function take(work) {
  const known = new Set([...answered, ...queue.map((post) => post.id)]);
  queue.push(...work.posts.filter((post) => !known.has(post.id)));
  batches = work.batches;
  capped = work.left_today !== null && work.left_today <= work.posts.length;
  return work.posts.some((post) => !known.has(post.id));
}

async function refill() {
  if (queue.length >= REFILL_BELOW || outbox.waiting().length || Date.now() < nextRefill) return;
  nextRefill = Date.now() + REFILL_PAUSE_MS;
  const before = changes;
  const work = await get(settings.queueUrl).then((response) => response.json()).catch(() => null);
  if (!work) return;
  // If a key was pressed meanwhile, the reply's counts are behind ours.
  const ours = batches;
  nextRefill = take(work) ? 0 : Date.now() + IDLE_PAUSE_MS;
  if (changes !== before) batches = ours;
  show();
}

function count(post, step) {
  const batch = batches.find(({ number }) => number === post.batch);
  if (batch) Object.assign(batch, { pending: batch.pending - step, labelled: batch.labelled + step });
  changes += 1;
}

function showPosition(post) {
  const batch = batches.find(({ number }) => number === post?.batch);
  byId("position").textContent = "";
  if (!batch) return;
  const done = batch.labelled + batch.skipped;
  const left = batches.reduce((sum, { pending }) => sum + pending, 0);
  const due = batch.due && new Date(`${batch.due}T12:00`).toLocaleDateString("en-GB", { day: "numeric", month: "long" });
  const parts = [`Batch ${batch.number}: post ${done + 1} of ${done + batch.pending}`, `${left} left in all`];
  byId("position").textContent = [...parts, ...(due ? [`due ${due}`] : [])].join(" · ");
  byId("batch-progress").value = done / Math.max(done + batch.pending, 1);
}

async function showAssistance(post) {
  byId("assistance").hidden = true;
  for (const upcoming of queue.slice(0, 3)) {
    if (upcoming.assisted) upcoming.assistance ??= recent.explanationOf(upcoming.id).catch(() => null);
  }
  const html = await post?.assistance;
  if (html && post === showing) Object.assign(byId("assistance"), { innerHTML: html, hidden: false });
}

function show() {
  const [post] = queue;
  const more = batches.some(({ pending }) => pending > 0);
  const idle = post ? "" : !more ? "finished" : capped ? "capped" : "waiting";
  for (const name of ["finished", "capped", "waiting"]) byId(`idle-${name}`).hidden = name !== idle;
  byId("working").hidden = !post;
  byId("add-note").disabled = byId("mark-words").disabled = !post;
  byId("undo").disabled = !undoable.length;
  showPosition(post);
  if (post === showing) return;
  if (!showing) showContentNotice();
  showing = post;
  byId("text").textContent = post?.text ?? "";
  byId("note").value = "";
  byId("note-field").hidden = byId("marking-hint").hidden = true;
  showAssistance(post);
  startTimer();
}

function showSaving() {
  const { length } = outbox.waiting();
  const labels = length === 1 ? "1 label is" : `${length} labels are`;
  byId("signed-out").hidden = outbox.trouble !== "signed-out";
  byId("closed").hidden = outbox.trouble !== "closed";
  const message = outbox.trouble ? `${labels} waiting in this browser, to be saved later` : "✓ Everything is saved";
  // Rewritten only when it changes, or a screen reader would repeat it.
  if (byId("saving").textContent !== message && (outbox.trouble || !length)) byId("saving").textContent = message;
}

function choose(value) {
  const { id, text, batch, assisted } = queue[0];
  const label = outbox.add({
    post: id,
    value,
    seconds: secondsTaken(),
    note: byId("note").value.toWellFormed().replaceAll("\0", ""),
    marks: marksIn(byId("text")),
    guidelines_version: Number(settings.guidelinesVersion),
    shown: { id, text, batch, assisted },
  });
  noteAnswer(label);
  undoable.push(label);
  recent.add(label);
  show();
}

function noteAnswer(label) {
  const undone = label.value === "undo";
  if (answered.has(label.post) !== undone) return;
  queue = queue.filter((post) => post.id !== label.post);
  if (undone) {
    answered.delete(label.post);
    queue.unshift(label.shown);
  } else answered.add(label.post);
  count(label.shown, undone ? -1 : 1);
}

function undo() {
  const label = undoable.pop();
  noteAnswer(outbox.add({ post: label.post, value: "undo", replaces: label.key, shown: label.shown }));
  recent.remove(label);
  show();
  if (label.note) Object.assign(byId("note"), { value: label.note }).parentElement.hidden = false;
  if (label.marks.length) startMarking(byId("text"), label.shown.text, label.marks);
}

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

outbox.events.addEventListener("settled", ({ detail }) => recent.settle(detail.label, detail.problem));
outbox.events.addEventListener("elsewhere", ({ detail }) => {
  noteAnswer(detail);
  show();
});
outbox.events.addEventListener("change", () => {
  showSaving();
  refill();
});

const work = JSON.parse(byId("work").textContent);
take(work);
for (const label of outbox.waiting()) {
  noteAnswer(label);
  if (label.value !== "undo") recent.add(label);
}
show();
showSaving();
