// Talking to the server, and knowing what stands in the way. Every request says whose page this is.

const TIMEOUT_MS = 15000;
const { owner } = document.getElementById("outbox").dataset;

// Sends "trouble" when `trouble` changes.
export const events = new EventTarget();
// "", "offline" or "signed-out", when work can wait in the browser; or one of STOPS.
export let trouble = "";
export let signedIn = "";
export const STOPS = ["other-person", "no-role", "closed"];

function note(found) {
  // Losing the connection does not undo what the server has said.
  if (found === trouble || (found === "offline" && STOPS.includes(trouble))) return;
  trouble = found;
  events.dispatchEvent(new Event("trouble"));
}

function troubleIn(status, body) {
  if (body.signed_in) return "other-person";
  if (status === 401 || body.detail?.startsWith?.("CSRF")) return "signed-out";
  return { 403: "no-role", 404: "closed", 400: "", 409: "" }[status] ?? "offline";
}

function request(url, { headers, ...options } = {}) {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  return fetch(url, { ...options, signal, redirect: "error", headers: { ...headers, "Page-Owner": owner } });
}

// Returns { ok, status, body }. The body of a good answer is what `read` makes of it.
async function ask(url, options, read) {
  try {
    const response = await request(url, options);
    const { ok, status } = response;
    const isJson = response.headers.get("Content-Type")?.includes("json");
    const body = ok ? await read(response) : isJson ? await response.json() : {};
    signedIn = body.signed_in ?? "";
    note(ok ? "" : troubleIn(status, body));
    return { ok, status, body, isJson };
  } catch {
    note("offline");
    return { ok: false, body: {} };
  }
}

// A proxy's or a hotel's page is not JSON, so it never passes for an answer.
export function post(url, data) {
  // Read each time, because signing in again changes it.
  const csrf = document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";
  const headers = { "Content-Type": "application/json", "X-CSRFToken": csrf };
  return ask(url, { method: "POST", headers, body: JSON.stringify(data) }, (response) => response.json());
}

export const getJson = (url) => ask(url, {}, (response) => response.json());
export const getHtml = (url) => ask(url, {}, (response) => response.text());

// For what the page can do without. Null if it does not come.
export async function getExtra(url) {
  const response = await request(url).catch(() => null);
  return response?.ok ? response.text().catch(() => null) : null;
}
