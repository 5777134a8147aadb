// Play, press a key, next. The page moves on only once the server has saved the key.
import { post } from "../shared/api.js";
import { card, chip, field, fill, h } from "../shared/dom.js";
import { createClip } from "./clip.js";

const KEYS = [..."1234567890"];

export function createRounds(chosen, opened) {
  const remembered = `semo-av emotions ${opened.file}`;
  const offered = localStorage.getItem(remembered) ?? opened.emotions.join(", ");
  const names = h("input", { type: "text", value: offered, onchange: () => (names.blur(), alone(retrain, { wait: true })) });
  const [stage, choices, tally, status] = [h(".stack"), h(".choices"), h(".tally"), h("p.status", { role: "status" })];
  const keyed = (key, onclick, ...text) => h("button", { onclick: (event) => (event.currentTarget.blur(), onclick()) }, key && h("kbd", key), text);
  const actions = { " ": () => clip?.replay(), s: () => answer(""), u: undo, Backspace: undo };
  const controls = h(".row", keyed("space", actions[" "], "Play again"), keyed("S", actions.s, "Skip"), keyed("U", undo, "Undo"));
  let [round, queue, agreed, clip, busy, isOpen] = [{ ...opened, colours: {} }, [], [], null, null, true];

  /** A key that is pressed while the last is being saved was meant for a recording not yet heard, so it is dropped. */
  async function alone(work, { wait = false } = {}) {
    if (busy && !wait) return;
    while (busy) await busy.catch(() => {});
    await (busy = work().finally(() => (busy = null)));
  }

  async function retrain() {
    round = await post("label/round", { ...chosen, emotions: names.value.split(",") });
    localStorage.setItem(remembered, names.value);
    if (agreed.length) status.textContent += ` Retrained; it had guessed ${agreed.filter(Boolean).length} of the last ${agreed.length}.`;
    [queue, agreed] = [round.items, []];
    draw();
  }

  function answer(emotion) {
    return alone(async () => {
      if (!queue.length) return;
      Object.assign(round, await post("label/answer", { ...chosen, row: queue[0].row, emotion }));
      const { guess } = queue.shift();
      if (emotion) agreed.push(emotion === guess);
      status.textContent = emotion ? `Saved ${emotion}.` : "Skipped.";
      draw();
      if (!queue.length) await retrain();
    });
  }

  function undo() {
    return alone(async () => {
      const { item, was, ...counted } = await post("label/undo", chosen);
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
    clip = queue.length ? createClip(queue[0]) : null;
    fill(stage, clip?.elements ?? h(".stage", h("p", round.left ? "Learning…" : "Every recording has been answered.")));
    fill(choices, round.emotions.map((emotion, at) => keyed(KEYS[at], () => answer(emotion), chip(emotion, round.colours))));
    const counts = Object.entries(round.counts).map(([emotion, count]) => [chip(emotion, round.colours), count]);
    const rows = [...counts, ["Skipped", round.skipped], ["Left in this round", queue.length], ["Left in the pool", round.left]];
    fill(tally, rows.map(([name, count]) => [h("span", name), h("span.number", count)]));
  }

  function onKey(event) {
    if (event.target === names || event.ctrlKey || event.metaKey || event.altKey) return;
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
  const leftOut = opened.left_out > 0 && h("p.notice", [`Left out, with no speech or face or not readable: ${opened.left_out}.`, ...opened.failures].join("\n"));
  const where = h("small", "Saved in ", h("code", opened.file), ", a manifest that semo-av train reads.");
  const side = card("Labels", tally, field("Emotions", names), where, leftOut);
  const heading = h(".row", h("h1", chosen.pool), h("a.push", { href: "#label" }, "Another pool"));
  return { elements: [heading, h(".columns", h("section.card", stage, choices, h(".row", controls, status)), side)], close };
}
