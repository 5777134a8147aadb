// What the researcher watches: scores, reasons, units, and the last half minute.
import { card, fill, h, percent } from "../shared/dom.js";
import { markerLane, pitchLane, rowAt, scoreLane } from "../shared/lanes.js";
import { legend, meter, reasonBars, verdict } from "../shared/reasons.js";
import { Timeline } from "../shared/timeline.js";

const HISTORY_S = 30;
const PLOT_EVERY_S = 0.35;
const MOST_UNITS = 7;
const COLUMNS = ["Face", "Voice", "Fused"];
const STRONGEST_FACS = 5;

const strongest = (units = {}) => Object.entries(units).sort((a, b) => b[1] - a[1]).slice(0, MOST_UNITS);

export function createBoard({ colours, action_units }) {
  const emotions = Object.keys(colours);
  const [heading, scores, reasons] = [h(".verdict"), h(".scores"), h(".bars")];
  const [units, facs] = [h(".bars.units"), h(".bars.units.facs")];
  const timeline = new Timeline();
  const frames = { time_s: [], p: Object.fromEntries(emotions.map((emotion) => [emotion, []])) };
  const pitch = { time_s: [], hz: [] };
  const markers = [];
  let [face, voice, newest, plotted_s] = [null, null, null, -Infinity];

  function remember(time_s, fused) {
    frames.time_s.push(time_s);
    for (const emotion of emotions) frames.p[emotion].push(fused?.p[emotion] ?? null);
  }

  function take(event) {
    if (event.type === "marker") markers.push(event);
    if (event.type === "face" && !event.calibrating) {
      face = newest = event;
      remember(event.time_s, event.fused);
    }
    if (event.type !== "voice") return;
    for (const [time_s, hz] of [...event.contour, [event.end_s, null]]) {
      pitch.time_s.push(time_s);
      pitch.hz.push(hz);
    }
    if (event.calibrating) return;
    voice = event;
    if ((frames.time_s.at(-1) ?? 0) <= event.start_s) {
      // No frames are coming, so the utterances are the timeline.
      [face, newest] = [null, event];
      for (let time_s = event.start_s; time_s < event.end_s; time_s += 0.1) remember(time_s, event.fused);
      remember(event.end_s, null);
    }
  }

  /** A device has stopped, so its last scores say nothing about now. */
  function lose(sense) {
    if (sense === "face" && face) remember(face.time_s + 0.1, null);
    if (newest?.type === sense) newest = {};
    if (sense === "face") face = null;
    else voice = null;
  }

  function forget(before_s) {
    for (const [times, ...columns] of [[frames.time_s, ...Object.values(frames.p)], [pitch.time_s, pitch.hz]]) {
      const old = rowAt(times, before_s);
      for (const column of [times, ...columns]) column.splice(0, old);
    }
    while (markers[0]?.time_s < before_s) markers.shift();
  }

  function drawScores() {
    const results = [face?.face, voice?.voice, newest?.fused];
    const cell = (result, emotion) => {
      const bar = meter("", result?.p[emotion] ?? 0, result ? percent(result.p[emotion]) : "–", colours[emotion]);
      bar.classList.toggle("best", result?.emotion === emotion);
      return bar;
    };
    const heard = voice && (voice.off_camera ? "off camera" : voice.pitch_hz && `${voice.pitch_hz.toFixed()} Hz`);
    fill(
      scores,
      h("span"),
      COLUMNS.map((name) => h("h3", name, name === "Voice" && heard && h("small", heard))),
      emotions.map((emotion) => [h("span", emotion), results.map((result) => cell(result, emotion))]),
    );
  }

  function draw(now_s) {
    const fused = newest?.fused;
    fill(heading, fused ? verdict(fused, colours) : h("b", newest ? "No evidence" : "No scores yet"));
    drawScores();
    fill(reasons, reasonBars(newest?.reasons ?? [], colours[fused?.emotion]));
    fill(units, strongest(face?.units).map(([name, strength]) => meter(name, strength, strength.toFixed(1))));
    fill(facs, strongest(face?.facs).map(([key, level]) => meter(`${key} ${action_units[key]}`, level / STRONGEST_FACS, level.toFixed(1))));
    if (now_s - plotted_s < PLOT_EVERY_S) return;
    plotted_s = now_s;
    const start_s = Math.max(now_s - HISTORY_S, 0);
    forget(start_s);
    const lanes = [scoreLane("Fused", frames, colours), pitchLane(pitch.time_s, pitch.hz), markerLane(markers)];
    timeline.show(lanes, start_s, start_s + HISTORY_S);
  }

  return {
    side: h(".stack.board", h("section.card", heading, scores), h(".columns", card("Why", reasons), card("FACS action units, 0 to 5", facs))),
    below: h(
      ".columns.recent",
      h("section.card", h(".row", h("h2", "The last half minute"), h(".push", legend(colours))), timeline.element),
      card("The rules' units, 0 to 1", units),
    ),
    take,
    lose,
    draw,
  };
}
