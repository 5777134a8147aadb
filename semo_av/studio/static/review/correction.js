// Labelling segments, and changing or removing any label that is stored. Each click is saved at once.
import { chip, counted, fill, h, notice, offer, span } from "../shared/dom.js";

const shared_s = (a, b) => Math.min(a.end_s, b.end_s) - Math.max(a.start_s, b.start_s);
const isSame = (a, b) => Math.abs(a.start_s - b.start_s) + Math.abs(a.end_s - b.end_s) < 0.002;

/** `send(route, form)` saves, and brings `data` up to date. */
export function createCorrection(data, send, seek) {
  const [buttons, note, list] = [h(".emotions"), h("small.push"), h()];
  const emotions = Object.keys(data.colours);
  const save = ({ start_s, end_s }, emotion) => send("label", { start_s, end_s, emotion });

  function entry(label) {
    const choice = offer(h("select", { ariaLabel: `The label at ${span(label)}`, onchange: () => save(label, choice.value) }), emotions, label.emotion);
    const isDouble = data.labels.some((other) => other !== label && shared_s(label, other) > 0.001);
    return h(
      ".row",
      h("button.small.number", { onclick: () => seek(label.start_s) }, span(label)),
      choice,
      isDouble && h("small.bad", "overlaps another"),
      label.numbered && [h("small.bad", "names its face by a number, which may have been another's"), h("button.small", { onclick: () => save(label, label.emotion) }, "It is this face")],
      h("button.small.push", { onclick: () => save(label, "") }, "Remove"),
    );
  }

  function show(segment) {
    const given = segment && data.labels.find((label) => isSame(label, segment))?.emotion;
    const button = (emotion) => {
      const onclick = () => save(segment, emotion === given ? "" : emotion);
      return h("button.small", { onclick, disabled: !segment || Boolean(data.problem), ariaPressed: emotion === given }, chip(emotion, data.colours));
    };
    fill(buttons, emotions.map(button));
  }

  function showLabels() {
    note.textContent = data.labels.length ? `${data.labels.length} saved in ${data.manifest}` : "Choose what this segment really shows";
    const title = h("h2", counted(data.labels.length, "label"));
    fill(list, data.labels.length > 0 && h("section.card.labels", title, h(".entries", data.labels.map(entry)))).hidden = !data.labels.length;
  }

  showLabels();
  const problem = data.problem && notice(`Labels and names cannot be shown or saved until this is mended: ${data.problem}`);
  return { buttons, note, list, problem, show, showLabels };
}
