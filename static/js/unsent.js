// Signing in again in another tab changes the token.
document.getElementById("unsent")?.addEventListener("submit", ({ target }) => {
  target.elements.csrfmiddlewaretoken.value = document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";
});
