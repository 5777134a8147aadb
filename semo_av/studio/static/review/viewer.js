// One recording: its picture, its timeline, and the reasons for the segment under the playhead.
import { chip, clock, fill, h, link, option } from "../shared/dom.js";
import { markerLane, pitchLane, rowAt, scoreLane, segmentLane, unitLane } from "../shared/lanes.js";
import { explanation, legend } from "../shared/reasons.js";
import { Timeline } from "../shared/timeline.js";
import { createCorrection } from "./correction.js";
import { Player } from "./player.js";

const JUST_INSIDE_S = 0.01;

export function createViewer(which, data) {
  const { segments, frames, colours } = data;
  const player = new Player(data);
  const timeline = new Timeline((time_s) => player.seek(time_s));
  const correction = createCorrection(which, data, drawLanes);
  const [why, time] = [h(".why"), h("span.number")];
  const play = h("button.primary.play", { onclick: () => player.toggle() });
  const starts_s = segments.map((segment) => segment.start_s);
  let [chosen, drawn, request] = [undefined, null, null];

  function drawLanes() {
    const lanes = [
      segmentLane("Emotion", segments, colours, { chosen }),
      data.labels.length > 0 && segmentLane("Your labels", data.labels, colours, { height: 22 }),
      data.markers.length > 0 && markerLane(data.markers),
      scoreLane("Scores", frames, colours, 64),
      frames.pitch_hz.some(Boolean) && pitchLane(frames.time_s, frames.pitch_hz, 44),
      ...Object.entries(frames.units).map(([name, values]) => unitLane(name, frames.time_s, values)),
    ];
    timeline.show(lanes, 0, data.duration_s);
  }

  function choose(segment) {
    chosen = segment;
    fill(why, segment ? [explanation(segment, colours), sides(segment, colours)] : h("p.faint", "Nothing was scored here. Click a segment to see why it got its emotion."));
    correction.show(segment);
    drawLanes();
  }

  function follow() {
    request = requestAnimationFrame(follow);
    const [time_s, state] = [player.time_s, `${player.time_s} ${player.isPlaying}`];
    if (state === drawn) return;
    drawn = state;
    const segment = segments[rowAt(starts_s, time_s)];
    const current = time_s <= segment?.end_s + JUST_INSIDE_S ? segment : null;
    if (current !== chosen) choose(current);
    timeline.setTime(time_s);
    player.draw(frames.box[rowAt(frames.time_s, time_s)], colours[current?.emotion] ?? "#fff");
    time.textContent = `${clock(time_s)} / ${clock(data.duration_s)}`;
    play.textContent = player.isPlaying ? "Pause" : "Play";
  }

  function step(by) {
    const segment = segments[rowAt(starts_s, player.time_s) + by];
    if (segment) player.seek(segment.start_s + JUST_INSIDE_S);
  }

  function onKey(event) {
    const act = { " ": () => player.toggle(), ArrowLeft: () => step(-1), ArrowRight: () => step(1) }[event.key];
    if (!act || event.altKey || event.target.matches(event.key === " " ? "input, select, button" : "input, select")) return;
    event.preventDefault();
    act();
  }

  function close() {
    cancelAnimationFrame(request);
    window.removeEventListener("keydown", onKey);
    player.close();
  }

  window.addEventListener("keydown", onKey);
  player.element.addEventListener("loadeddata", () => (drawn = null), { capture: true });
  if (segments.length) player.seek(starts_s[0] + JUST_INSIDE_S);
  follow();
  const stepper = (text, title, by) => h("button", { title, ariaLabel: title, onclick: () => step(by) }, text);
  const transport = h(".row", play, h(".buttons", stepper("‹", "Previous segment", -1), stepper("›", "Next segment", 1)), time);
  transport.append(h(".push", legend(colours)), timeline.zoomButtons);
  const elements = [
    heading(which, data),
    data.notes.map((note) => h("p.notice", note)),
    h(".columns", player.element, h("section.card", why, correction.element)),
    h("section.card", transport, timeline.element),
  ];
  return { elements, close };
}

function heading({ results, track }, data) {
  const name = ({ person, track: face, row }) => [person, face && `face ${face}`, `row ${row}`].filter(Boolean).join(", ");
  const tracks = h("select", { ariaLabel: "Face or trial" }, data.tracks.map((one, index) => option(index, name(one))));
  tracks.value = track;
  tracks.onchange = () => (location.hash = link("review", { results, track: tracks.value }));
  const baselines = Object.entries(data.baseline).filter(([, kind]) => kind);
  return h(
    ".row",
    h("a", { href: "#review" }, "Results"),
    h("span.faint", "/"),
    h("h1", data.title),
    data.tracks.length > 1 && tracks,
    h("span.faint.push", baselines.map(([modality, kind]) => `${modality} baseline: ${kind}`).join(" · ")),
    h("a.button", { href: link("rules", { on: results }) }, "Try rules on this"),
  );
}

function sides({ face_emotion, voice_emotion, transcript }, colours) {
  const side = (name, emotion) => emotion && h("span", h("span.faint", `${name} alone `), chip(emotion, colours));
  return h(".row.sides", side("Face", face_emotion), side("Voice", voice_emotion), transcript && h("q", transcript));
}
