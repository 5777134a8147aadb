// Play, press a key, next. The page moves on only once the server has saved the key.
import { post } from "../shared/api.js";
import { chip, fill, h, isTyping } from "../shared/dom.js";
import { createClip } from "./clip.js";
import { createTally } from "./tally.js";

const KEYS = [..."1234567890"];
const TOO_SOON = "That key came before the recording had played, so it was not taken. Space plays it.";

export function createRounds(chosen, opened, onPeople) {
  const names = h("input", { type: "text", onchange: () => (names.blur(), alone(() => retrain(names.value), { wait: true })) });
  const [stage, choices, status] = [h(".stack"), h(".choices"), h("p.status", { role: "status" })];
  const tally = createTally(opened, names, onPeople);
  const keyed = (key, onclick, ...text) => h("button", { onclick }, key && h("kbd", key), text);
  const actions = { " ": () => clip?.replay(), s: () => answer(""), u: undo, Backspace: undo };
  const controls = h(".row", keyed("space", actions[" "], "Play again"), keyed("S", actions.s, "Skip"), keyed("U", undo, "Undo"));
  /** The rows that were answered in this tab, in order. */
  const answered = [];
  let [round, queue, agreed, clip, busy, isOpen] = [{ emotions: [] }, [], [], null, null, true];

  /** A key that is pressed while the last is being saved was meant for a recording not yet heard, so it is dropped. */
  async function alone(work, { wait = false } = {}) {
    if (busy && !wait) return;
    while (busy) await busy.catch(() => {});
    await (busy = work().finally(() => (busy = null)));
  }

  /** `emotions` is a new list, as it was typed. */
  async function retrain(emotions = null) {
    const before = String(round.emotions);
    round = await post("label/round", { ...chosen, emotions });
    if (document.activeElement !== names) names.value = round.emotions.join(", ");
    if (agreed.length) status.textContent += ` Retrained; it had guessed ${agreed.filter(Boolean).length} of the last ${agreed.length}.`;
    if (emotions === null && before && before !== String(round.emotions)) status.textContent += " The list of emotions was changed in another tab: check the keys.";
    [queue, agreed] = [round.items, []];
    draw();
  }

  function answer(emotion) {
    return alone(async () => {
      if (!queue.length) return;
      if (!(emotion ? clip.isHeard : clip.isSettled())) return void (status.textContent = TOO_SOON);
      const [{ row, guess }] = queue;
      const { earlier, taken, ...counted } = await post("label/answer", { ...chosen, row, emotion });
      Object.assign(round, counted);
      queue = queue.filter((item) => !taken.includes(item.row));
      if (earlier === null) answered.push(row);
      if (earlier === null && emotion) agreed.push(emotion === guess);
      const saved = emotion ? `Saved ${emotion}.` : "Skipped.";
      status.textContent = earlier === null ? saved : `Not saved: this one was ${earlier ? `labelled ${earlier}` : "skipped"} in another tab.`;
      draw();
      if (!queue.length) await retrain();
    });
  }

  function undo() {
    return alone(async () => {
      const { item, was, ...counted } = await post("label/undo", { ...chosen, row: answered.pop() });
      Object.assign(round, counted);
      queue = [item, ...queue.filter(({ row }) => row !== item.row)];
      if (was) agreed.pop();
      status.textContent = `Took back ${was || "the skip"}.`;
      draw();
    });
  }

  function draw() {
    clip?.close();
    if (!isOpen) return;
    const buttons = round.emotions.map((emotion, at) => keyed(KEYS[at], () => answer(emotion), chip(emotion, round.colours)));
    const allow = (isAllowed) => buttons.forEach((button) => (button.disabled = !isAllowed));
    allow(false);
    clip = queue.length ? createClip(queue[0], () => allow(true)) : null;
    fill(stage, clip?.elements ?? h(".stage", h("p", round.left ? "Learning…" : "Every recording has been answered.")));
    fill(choices, buttons);
    tally.show(round, queue.length);
  }

  function onKey(event) {
    if (isTyping(event) || event.target.matches("select") || event.ctrlKey || event.metaKey || event.altKey) return;
    const emotion = round.emotions[KEYS.indexOf(event.key)];
    const act = emotion ? () => answer(emotion) : (actions[event.key] ?? actions[event.key.toLowerCase()]);
    if (!act || (event.key === " " && event.target.matches("button"))) return;
    event.preventDefault();
    if (!event.repeat) act();
  }

  function close() {
    isOpen = false;
    clip?.close();
    window.removeEventListener("keydown", onKey);
  }

  window.addEventListener("keydown", onKey);
  alone(retrain);
  const heading = h(".row", h("h1", chosen.pool), h("a.push", { href: "#label" }, "Another pool"));
  return { elements: [heading, h(".columns", h("section.card", stage, choices, h(".row", controls, status)), tally.element)], close };
}
