// Choosing what the rules are tried on, and with which model, prior and baseline.
import { fill, h, offer, option, optionGroup } from "../shared/dom.js";

const MOST_OFFERED = 500;

export function createMaterial(onChange) {
  const select = (ariaLabel, ...options) => h("select", { ariaLabel, onchange: () => onChange(chosen()) }, options);
  const path = select("What to try the rules on");
  const others = {
    model: select("Model"),
    prior: select("Prior", option("rules", "as the rules say"), option("everyday"), option("balanced")),
    baseline: select("Baseline", option("single", "per recording"), option("adapted", "per person")),
    root: h("input", { type: "text", placeholder: "the manifest's folder", size: 16, onchange: () => onChange(chosen()) }),
  };
  const labelled = (text, control) => h("label", h("span.faint", `${text} `), control);
  const ofManifest = [labelled("Baseline", others.baseline), labelled("Paths start from", others.root)];
  const settings = h(".row.settings", { hidden: true }, labelled("Model", others.model), labelled("Prior", others.prior), ofManifest);
  let library = null;

  const values = (controls) => Object.fromEntries(Object.entries(controls).map(([name, control]) => [name, control.value]));
  const chosen = () => values({ path, ...others });

  // A result brings the model and the prior that it was made with, and a manifest is scored with the balanced prior.
  path.onchange = () => onChange({ ...chosen(), prior: "", model: library.results.includes(path.value) ? "" : others.model.value });

  /** Shows these choices, and leaves the others as they are. */
  function set(choices) {
    if (choices.path && ![...path.options].some((one) => one.value === choices.path)) path.append(option(choices.path));
    offer(others.model, library.models, choices.model || undefined);
    for (const [name, control] of Object.entries({ path, ...others })) control.value = choices[name] || control.value;
    settings.hidden = !path.value;
    for (const label of ofManifest) label.hidden = !/\.(csv|tsv|txt)$/i.test(path.value);
  }

  function setLibrary(next) {
    const [before, group] = [path.value, (label, names) => optionGroup(label, names.slice(0, MOST_OFFERED).map((name) => option(name)))];
    library = next;
    fill(path, h("option", { value: "", disabled: true, selected: true }, "Choose…"), group("Labelled manifests", library.manifests), group("Results", library.results), group("Recordings", library.recordings));
    set({ path: before });
  }

  return { path, settings, chosen, set, setLibrary };
}
