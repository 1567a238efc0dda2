// Talking to the server. Each function throws when there is no usable answer.

const TIMEOUT_MS = 15000;

export async function post(url, data) {
  // Read each time, because signing in again changes it.
  const csrf = document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";
  const response = await fetch(url, {
    method: "POST",
    headers: { "Content-Type": "application/json", "X-CSRFToken": csrf },
    body: JSON.stringify(data),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  // A proxy's or a hotel's page is not JSON, so it never passes for an answer.
  const body = await response.json();
  const problem = response.ok ? "" : (body.detail ?? Object.values(body).flat().join(" "));
  return { ok: response.ok, status: response.status, problem };
}

export async function get(url) {
  const response = await fetch(url, { redirect: "error", signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (!response.ok) throw new Error(`The server answered ${response.status}`);
  return response;
}
