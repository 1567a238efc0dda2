// The latest labels under the post: whether each is saved and, once it is, the model's reasons.
import { byId } from "./desk.js";
import { get } from "./server.js";

const SHOWN = 4;
const WORDS = { xenophobic: "Xenophobic", "non-xenophobic": "Non-xenophobic", unsure: "Unsure", skip: "Skipped" };

const entryOf = (label) => document.querySelector(`[data-label="${label.key}"]`);

export async function explanationOf(postId) {
  const response = await get(`${byId("desk").dataset.postsUrl}${postId}/explanation/`);
  return response.text();
}

export function add(label) {
  const entry = byId("entry").content.firstElementChild.cloneNode(true);
  entry.dataset.label = label.key;
  Object.assign(entry.querySelector(".badge"), { className: `badge ${label.value}`, textContent: WORDS[label.value] });
  entry.querySelector("[data-status]").textContent = "Not saved yet";
  entry.querySelector(".post-text").textContent = label.shown.text;
  byId("entries").prepend(entry);
  byId("entries").children[SHOWN]?.remove();
  byId("recent").hidden = false;
}

export function remove(label) {
  entryOf(label)?.remove();
}

export async function settle(label, problem) {
  const entry = entryOf(label);
  if (!entry) return;
  entry.querySelector("[data-status]").textContent = problem ? `Not saved. ${problem}` : "✓ Saved";
  if (problem || label.value === "skip") return;
  // The label is safe either way, so a missing explanation needs no alarm.
  const html = await explanationOf(label.post).catch(() => null);
  if (html) entry.querySelector(".entry").innerHTML = html;
}
