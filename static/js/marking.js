// Turns a post's words into toggles. Positions count code points, as the server does.

export function startMarking(element, text, marks = []) {
  const marked = new Set(marks.map(([start]) => start));
  let position = 0;
  const pieces = text.split(/(\s+)/).map((piece) => {
    const start = position;
    position += [...piece].length;
    if (!piece.trim()) return piece;
    const word = Object.assign(document.createElement("span"), { textContent: piece, className: "word", tabIndex: 0 });
    Object.assign(word.dataset, { start, end: position });
    word.setAttribute("role", "button");
    word.setAttribute("aria-pressed", marked.has(start));
    word.onclick = () => word.setAttribute("aria-pressed", word.getAttribute("aria-pressed") !== "true");
    word.onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      word.click();
    };
    return word;
  });
  element.replaceChildren(...pieces);
}

export function marksIn(element) {
  const words = element.querySelectorAll('.word[aria-pressed="true"]');
  return Array.from(words, ({ dataset }) => [Number(dataset.start), Number(dataset.end)]);
}
