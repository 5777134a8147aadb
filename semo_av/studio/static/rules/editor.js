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

/** The browser's own undo history knows nothing of other files or of the sliders, so `history` has `undo` and `redo`. */
export function createEditor(onEdit, history) {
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

  area.oninput = (event) => {
    recolour();
    onEdit(area.value, event.inputType?.match(/^(insertText|insertComposition|deleteContent)/)?.[0]);
  };

  area.onbeforeinput = (event) => {
    const step = { historyUndo: history.undo, historyRedo: history.redo }[event.inputType];
    if (step) event.preventDefault();
    step?.();
  };

  area.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    const [indent] = area.value.slice(0, area.selectionStart).split("\n").at(-1).match(/^[ -]*/);
    // Unlike setRangeText, this scrolls to the caret and reports the edit.
    document.execCommand("insertText", false, `\n${" ".repeat(indent.length)}`);
  };

  /** The caret goes to the end of what changed. Returns that line's element. */
  function setText(text) {
    const before = area.value;
    if (before === text) return void recolour();
    let same = 0;
    while (same < Math.min(before.length, text.length) && before.at(-1 - same) === text.at(-1 - same)) same++;
    area.value = text;
    area.setSelectionRange(text.length - same, text.length - same);
    recolour();
    return copy.children[text.slice(0, text.length - same).split("\n").length - 1];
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
