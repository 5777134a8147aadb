// The form that starts a session.
import { post } from "../shared/api.js";
import { card, field, fill, h, notice, option, optionGroup } from "../shared/dom.js";

const CALIBRATION_S = 7;
const PRIORS = [
  ["", "As the rules say"],
  ["everyday", "Everyday: mostly neutral"],
  ["balanced", "Balanced: posed or induced emotions"],
];

export function createSetup(onStart) {
  const participant = h("input", { type: "text", maxLength: 200, placeholder: "A name or a code", autocomplete: "off", oninput: warn });
  const [baseline, rules, warning] = [h("select", { onchange: warn }), h("select"), h()];
  const prior = h("select", PRIORS.map((pair) => option(...pair)));
  let owners = {};
  const [blind, record] = [h("input", { type: "checkbox" }), h("input", { type: "checkbox" })];
  const start = h("button.primary", { disabled: true }, "Start the session");
  const choice = (box, title, text) => h("label.choice", box, h("span", h("b", title), h("small", text)));

  function onsubmit(event) {
    event.preventDefault();
    onStart({
      participant: participant.value,
      calibration_s: CALIBRATION_S,
      baseline: baseline.value || null,
      rules: rules.value,
      prior: prior.value || null,
      blind: blind.checked,
      record: record.checked,
    });
  }

  const form = h(
    "form.stack",
    { onsubmit },
    field("Participant", participant),
    field("Baseline", baseline),
    warning,
    field("Rules", rules),
    field("Prior", prior),
    choice(blind, "Blind mode", "The participant sees no scores. They are in the results afterwards."),
    choice(record, "Store picture and sound", "Without this, only the measurements are kept."),
    start,
  );

  function warn() {
    const [owner, name] = [owners[baseline.value], participant.value.trim().replace(/\s+/g, " ")];
    const whose = owner ? `This baseline is ${owner}'s${name ? `, not ${name}'s` : ""}.` : "This baseline does not say whose it is.";
    const isOwn = !baseline.value || (Boolean(owner) && owner.toLowerCase() === name.toLowerCase());
    fill(warning, !isOwn && notice(`${whose} Another person's neutral face and voice give wrong scores.`));
  }

  /** A choice stays for as long as it is on offer. */
  function refill(select, ...options) {
    const chosen = select.value;
    fill(select, options).value = chosen;
    if (select.selectedIndex < 0) select.selectedIndex = 0;
  }

  async function refresh() {
    const library = await post("library");
    owners = await post("live/owners", { baselines: library.baselines });
    const saved = library.baselines.map((path) => option(path, owners[path] ? `${owners[path]}: ${path}` : path));
    refill(baseline, option("", `Calibrate at the start (${CALIBRATION_S} s)`), optionGroup("Saved", saved));
    refill(rules, library.rules.map((name) => option(name)));
    warn();
  }

  return {
    element: card("New session", form),
    refresh,
    allow: (isReady) => (start.disabled = !isReady),
    /** The last participant's baseline is never offered to the next by default. */
    nextParticipant: () => (baseline.value = ""),
  };
}
