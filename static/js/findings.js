const form = document.getElementById("asked");

// The groups of one field, and the options of one question, mean nothing for another.
document.addEventListener("change", ({ target }) => {
  for (const name of target.dataset.clears?.split(" ") ?? []) {
    if (form.elements[name]) form.elements[name].value = "";
  }
});

// The address then holds only what was asked, and can be sent to a colleague.
form?.addEventListener("formdata", ({ formData }) => {
  for (const [name, value] of [...formData]) if (!value) formData.delete(name);
});

document.querySelector("[data-copy-sentence]")?.addEventListener("click", ({ target }) => {
  getSelection().selectAllChildren(document.getElementById("sentence"));
  // Unlike navigator.clipboard, this also works on a local network without TLS.
  if (document.execCommand("copy")) target.textContent = "Copied";
});
