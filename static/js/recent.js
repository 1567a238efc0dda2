// The latest labels under the post: whether each is saved and, once it is, the model's reasons.
import { byId } from "./desk.js";
import { word } from "./outbox.js";
import { getExtra } from "./server.js";

const SHOWN = 4;

const entryOf = (label) => document.querySelector(`[data-label="${label.key}"]`);

export const explanationOf = (postId) => getExtra(`${byId("outbox").dataset.postsUrl}${postId}/explanation/`);

export function add(label) {
  const entry = byId("entry").content.firstElementChild.cloneNode(true);
  entry.dataset.label = label.key;
  Object.assign(entry.querySelector(".badge"), { className: `badge ${label.value}`, textContent: word(label.value) });
  entry.querySelector("[data-status]").textContent = word("not-yet");
  entry.querySelector(".post-text").textContent = label.shown.text;
  byId("entries").prepend(entry);
  byId("entries").children[SHOWN]?.remove();
  byId("recent").hidden = false;
}

export function remove(label) {
  entryOf(label)?.remove();
  byId("recent").hidden = !byId("entries").children.length;
}

export async function settle(label, problem) {
  const entry = entryOf(label);
  if (!entry) return;
  // A refused label has its own notice, which stays until it is dealt with.
  if (problem) return remove(label);
  entry.querySelector("[data-status]").textContent = word("saved");
  if (label.value === "skip") return;
  // The label is safe either way, so a missing explanation needs no alarm.
  const html = await explanationOf(label.post);
  if (html) entry.querySelector(".entry").innerHTML = html;
}
