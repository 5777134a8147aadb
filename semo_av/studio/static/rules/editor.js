// A YAML editor: a plain text area over a coloured copy of its text, with mistakes shown at their lines.
import { fill, h } from "../shared/dom.js";

const TOKENS = /((?:^|\s)#.*)|([\w][\w \-]*)(?=:(?:\s|$))|((?<![\w-])[-+]?\d*\.?\d+(?![\w-]))/g;
const KINDS = ["comment", "key", "value"];

function coloured(text) {
  const parts = [];
  let position = 0;
  for (const match of text.matchAll(TOKENS)) {
    parts.push(text.slice(position, match.index), h(`span.${KINDS[match.slice(1).findIndex(Boolean)]}`, match[0]));
    position = match.index + match[0].length;
  }
  return h(".line", parts, text.slice(position));
}

export function createEditor(onEdit) {
  const copy = h(".copy", { ariaHidden: true });
  const area = h("textarea", { spellcheck: false, wrap: "off", ariaLabel: "The rule file", autocapitalize: "off" });
  let lines = [];

  /** Only the lines between the first and the last that differ are built again. */
  function recolour() {
    const next = area.value.split("\n");
    const shorter = Math.min(lines.length, next.length);
    let [head, tail] = [0, 0];
    while (head < shorter && lines[head] === next[head]) head++;
    while (head + tail < shorter && lines.at(-1 - tail) === next.at(-1 - tail)) tail++;
    for (let count = lines.length - head - tail; count > 0; count--) copy.children[head].remove();
    const following = copy.children[head] ?? null;
    for (const text of next.slice(head, next.length - tail)) copy.insertBefore(coloured(text), following);
    lines = next;
  }

  area.oninput = () => {
    recolour();
    onEdit(area.value);
  };

  area.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    const [indent] = area.value.slice(0, area.selectionStart).split("\n").at(-1).match(/^[ -]*/);
    // The one way to insert text that keeps the browser's undo history.
    document.execCommand("insertText", false, `\n${" ".repeat(indent.length)}`);
  };

  function setText(text) {
    if (area.value !== text) area.value = text;
    recolour();
  }

  function setMistakes(mistakes) {
    for (const line of copy.querySelectorAll(".wrong")) line.classList.remove("wrong");
    for (const { line, text } of mistakes) {
      const element = copy.children[Math.min(line, lines.length) - 1];
      element.classList.add("wrong");
      element.dataset.mistake = text;
    }
  }

  function goTo(line) {
    const position = lines.slice(0, line).join("\n").length;
    area.focus({ preventScroll: true });
    area.setSelectionRange(position, position);
    copy.children[line - 1]?.scrollIntoView({ block: "center" });
  }

  return { element: h(".editor", fill(h(".sheet"), copy, area)), setText, setMistakes, goTo };
}
