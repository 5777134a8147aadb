// The left half of the page: the draft, as sliders or as text.
import { fill, h } from "../shared/dom.js";
import { createEditor } from "./editor.js";
import { createSliders } from "./sliders.js";

export function createSource(onEdit) {
  let [draft, file] = [null, null];
  const history = { undo: () => travelled(draft.undo(file)), redo: () => travelled(draft.redo(file)) };
  const editor = createEditor((text, kind) => {
    draft.type(file, text, kind);
    edited();
  }, history);
  const sliders = createSliders((name, weight, value) => {
    if (!draft.weights?.[name].includes(weight)) return;
    draft.setWeight(name, weight, value);
    edited();
  });
  const [tabs, mistakes] = [h(".tabs", { role: "tablist" }), h(".mistakes")];

  function edited() {
    drawTabs();
    onEdit();
  }

  function travelled(hasChanged) {
    if (!hasChanged) return;
    if (file) editor.setText(draft.texts[file])?.scrollIntoView({ block: "nearest" });
    edited();
  }

  function drawTabs() {
    const tab = (name) => {
      const marks = name ? `${draft.isEdited(name) ? ".edited" : ""}${draft.mistakes.some((one) => one.file === name) ? ".bad" : ""}` : "";
      return h(`button${marks}`, { role: "tab", ariaSelected: name === file, onclick: () => open(name) }, name?.replace(/\.yaml$/, "") ?? "Weights");
    };
    fill(tabs, [null, ...Object.keys(draft.texts)].map(tab));
  }

  /** Shows a file's text or, for null, the sliders. */
  function open(name, line = null) {
    file = name;
    [editor.element.hidden, sliders.element.hidden] = [!file, Boolean(file)];
    if (file) editor.setText(draft.texts[file]);
    showMistakes();
    if (line) editor.goTo(line);
  }

  function showMistakes() {
    drawTabs();
    if (file) editor.setMistakes(draft.mistakes.filter((mistake) => mistake.file === file));
    const entry = ({ file: name, line, text }) =>
      h("button", { onclick: () => name && open(name, line) }, name && h("b", `${name}:${line} `), text);
    fill(mistakes, draft.mistakes.map(entry));
  }

  /** Takes the server's reading of the current text. Sliders in use are left alone, so that a drag goes on. */
  function checked(answer, saved) {
    draft.mistakes = answer.mistakes;
    if (!draft.weights) sliders.show((draft.weights = answer.weights ?? null), saved?.weights);
    showMistakes();
  }

  function setDraft(next) {
    draft = next;
    open(file in draft.texts ? file : null);
  }

  return { element: h("section.card.source", tabs, sliders.element, editor.element, mistakes), setDraft, checked, ...history };
}
