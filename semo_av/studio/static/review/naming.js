// Naming the person, and joining two faces or voices that are one person.
import { startAnalysis } from "../shared/analyses.js";
import { fill, h, link, notice } from "../shared/dom.js";

/** `send(route, form)` saves, and brings `data` up to date. `reload()` shows the same results afresh. */
export function createNaming(which, data, send, reload) {
  const input = h("input", { type: "text", value: data.person, maxLength: 200, placeholder: "Person", ariaLabel: "Person", disabled: Boolean(data.problem) });
  const advice = h();

  function analysing(text, route, form) {
    const onDone = (results, dismiss) => {
      if (!input.isConnected) return;
      dismiss();
      const address = link("review", { results });
      if (location.hash === address) reload();
      else location.hash = address;
    };
    return h("button.small", { onclick: () => startAnalysis(route, { ...which, ...form }, onDone) }, text);
  }

  function show(namesake) {
    const taken = namesake && `“${namesake.name}” is ${namesake.who} already`;
    fill(
      advice,
      namesake?.apart && notice(`${taken}. Are they one person?`, analysing("Join them", "join", { other: namesake.track })),
      namesake && !namesake.apart && notice(`${taken}, and they appear together, so they are two people. Choose another name.`),
      data.is_renamed && h("p.faint", "The name is saved, and goes with the labels. ", analysing("Put it in the tables too", "rename")),
      data.is_joined && h("p.faint", "This person is joined from several. ", analysing("Part them again", "part")),
    );
  }

  input.onchange = async () => {
    const { namesake } = await send("name", { person: input.value });
    if (namesake) input.value = data.person;
    show(namesake);
  };
  input.addEventListener("keydown", (event) => event.key === "Enter" && input.blur());
  show(data.namesake);
  return { input, advice };
}
