// Behaviour that any page can ask for with a data attribute.

function toggleTheme() {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme || system) === "dark" ? "light" : "dark";
  localStorage.setItem("theme", root.dataset.theme);
  document.dispatchEvent(new Event("themechange"));
}

function copy(button) {
  button.previousElementSibling.select();
  // Unlike navigator.clipboard, this also works on a local network without TLS.
  if (document.execCommand("copy")) button.textContent = button.dataset.copy;
}

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-toggle-theme]")) toggleTheme();
  if (target.closest("[data-copy]")) copy(target);
});

// The second half of a double click would send a form again, while the first is still on its way.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button")?.form) event.preventDefault();
});

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// A page reloads when its job ends, unless the server hears that this would lose something.
const edited = new Set();
document.addEventListener("input", ({ target }) => target.form && edited.add(target.form));
document.addEventListener("submit", ({ target }) => edited.delete(target));
document.addEventListener("htmx:configRequest", ({ detail }) => {
  if ([...edited].some((form) => form.isConnected)) detail.headers["X-Unsaved"] = "true";
});

// On a phone the menu scrolls sideways.
const current = document.querySelector('.sidebar [aria-current="page"]');
if (current) current.closest(".sidebar").scrollLeft = current.offsetLeft - 80;
