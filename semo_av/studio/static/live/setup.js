// The form that starts a session.
import { post } from "../shared/api.js";
import { card, field, fill, h, option, optionGroup } from "../shared/dom.js";

const CALIBRATION_S = 7;

export function createSetup(onStart) {
  const participant = h("input", { type: "text", maxLength: 200, placeholder: "A name or a code", autocomplete: "off" });
  const [baseline, rules] = [h("select"), h("select")];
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
      blind: blind.checked,
      record: record.checked,
    });
  }

  const form = h(
    "form.stack",
    { onsubmit },
    field("Participant", participant),
    field("Baseline", baseline),
    field("Rules", rules),
    choice(blind, "Blind mode", "The participant sees no scores. They are in the results afterwards."),
    choice(record, "Store picture and sound", "Without this, only the measurements are kept."),
    start,
  );

  /** The last participant's baseline is never offered to the next by default. */
  async function refresh() {
    const [library, chosen] = [await post("library"), rules.value || "default"];
    const saved = library.baselines.map((path) => option(path));
    fill(baseline, option("", `Calibrate at the start (${CALIBRATION_S} s)`), optionGroup("Saved", saved));
    fill(rules, library.rules.map((name) => option(name))).value = library.rules.includes(chosen) ? chosen : "default";
  }

  return { element: card("New session", form), refresh, allow: (isReady) => (start.disabled = !isReady) };
}
