// A slider for each weight that is written in the set's files.
import { fill, h } from "../shared/dom.js";

const STEP = 0.05;
/** These come first. Their numbers have a floor, and a slider reaches at least so far. */
const OVERALL = new Map([["fusion", { min: 0, reach: 2 }], ["prior", { min: STEP, reach: 20 }]]);

export function createSliders(onSlide) {
  const list = h(".weights");
  const filter = h("input", { type: "search", placeholder: "Find a rule or a cue", ariaLabel: "Find a rule or a cue", oninput: sift });

  function slider(file, weight, first, reach) {
    const number = h("span.number", weight.value.toFixed(2));
    const range = { min: OVERALL.get(weight.group)?.min ?? -reach, max: reach, step: STEP };
    const input = h("input", { type: "range", ...range, value: weight.value, ariaLabel: `${weight.group}: ${weight.label}` });
    const row = h("label.weight", h("span.label", { title: weight.label }, weight.label), input, number);
    row.classList.toggle("moved", weight.value !== first);
    const set = (value) => {
      number.textContent = value.toFixed(2);
      row.classList.toggle("moved", value !== first);
      onSlide(file, weight, value);
    };
    input.oninput = () => set(input.valueAsNumber);
    row.ondblclick = () => set((input.value = first));
    return row;
  }

  function group(file, weights, saved = []) {
    const name = weights[0].group;
    const namesakes = (all, { label }) => all.filter((other) => other.group === name && other.label === label);
    const firsts = weights.map((weight) => (namesakes(saved, weight)[namesakes(weights, weight).indexOf(weight)] ?? weight).value);
    const sizes = [...firsts, ...weights.map((weight) => weight.value)].map((value) => Math.ceil(1.5 * Math.abs(value)));
    const reach = Math.max(OVERALL.get(name)?.reach ?? 4, ...sizes);
    return h("section", h(".row", h("b", name), h("small.push", file)), weights.map((weight, at) => slider(file, weight, firsts[at], reach)));
  }

  /** `weights` is the draft's: null while its text has mistakes. A double click goes back to the one in `saved`. */
  function show(weights, saved) {
    const groups = Object.entries(weights ?? {}).flatMap(([file, found]) =>
      [...Map.groupBy(found, (weight) => weight.group).values()].map((some) => [file, some]),
    );
    groups.sort(([, a], [, b]) => OVERALL.has(b[0].group) - OVERALL.has(a[0].group));
    const none = weights ? "This set writes out no weights of its own." : "The sliders come back when the text has no mistakes.";
    fill(list, groups.length ? groups.map(([file, some]) => group(file, some, saved?.[file])) : h("p.faint", none));
    sift();
  }

  function sift() {
    const matches = (text) => text.toLowerCase().includes(filter.value.toLowerCase());
    for (const section of list.querySelectorAll("section")) {
      const rows = [...section.querySelectorAll(".weight")];
      for (const row of rows) row.hidden = !matches(row.querySelector("input").ariaLabel);
      section.hidden = rows.every((row) => row.hidden);
    }
  }

  return { element: h(".sliders", filter, list), show };
}
