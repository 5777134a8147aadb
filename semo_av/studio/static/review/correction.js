// Correcting the label of a segment. Each click is saved at once.
import { post } from "../shared/api.js";
import { chip, fill, h } from "../shared/dom.js";

export function createCorrection(which, data, onSaved) {
  const named = data.labels.find((label) => label.person)?.person ?? data.person ?? "";
  const person = h("input", { type: "text", value: named, maxLength: 200, placeholder: "Person", ariaLabel: "Person" });
  const [buttons, note] = [h(".emotions"), h("small.push")];
  const labelOf = (segment) =>
    data.labels.find((label) => Math.abs(label.start_s - segment.start_s) + Math.abs(label.end_s - segment.end_s) < 0.002);
  let shown = null;

  async function save({ start_s, end_s }, emotion) {
    Object.assign(data, await post("review/label", { ...which, start_s, end_s, emotion, person: person.value }));
    show(shown);
    onSaved();
  }

  person.onchange = async () => {
    for (const label of data.labels) await save(label, label.emotion);
  };

  function show(segment) {
    shown = segment;
    const given = segment && labelOf(segment)?.emotion;
    const button = (emotion) => {
      const onclick = () => save(segment, emotion === given ? "" : emotion);
      return h("button.small", { onclick, disabled: !segment, ariaPressed: emotion === given }, chip(emotion, data.colours));
    };
    fill(buttons, Object.keys(data.colours).map(button));
    note.textContent = data.labels.length ? `${data.labels.length} saved in ${data.manifest}` : "Choose what this segment really shows";
  }

  return { element: h(".correction", h(".row", h("h2", "Your label"), person, note), buttons), show };
}
