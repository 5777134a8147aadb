// One person in one recording: the picture, the timeline, and the reasons for the segment under the playhead.
import { inTurn, post } from "../shared/api.js";
import { chip, clock, counted, fill, h, isTyping, notice } from "../shared/dom.js";
import { markerLane, pitchLane, rowAt, scoreLane, segmentLane, unitLane } from "../shared/lanes.js";
import { Player } from "../shared/player.js";
import { explanation, legend } from "../shared/reasons.js";
import { Timeline } from "../shared/timeline.js";
import { createCorrection } from "./correction.js";
import { heading } from "./heading.js";
import { createNaming } from "./naming.js";

const JUST_INSIDE_S = 0.01;
const MOST_FACS_INTENSITY = 5;

export function createViewer(which, data, reload) {
  const { segments, frames, colours } = data;
  const player = new Player(data);
  const timeline = new Timeline((time_s) => player.seek(time_s));
  const enter = (time_s) => player.seek(time_s + JUST_INSIDE_S);
  const [correction, naming] = [createCorrection(data, send, enter), createNaming(which, data, send, reload)];
  const [why, time, queue] = [h(".why"), h("span.number"), inTurn()];
  const play = h("button.primary.play", { onclick: () => player.toggle() });
  const starts_s = segments.map((segment) => segment.start_s);
  let [chosen, drawn, request] = [undefined, null, null];

  /** In turn, so that a label which is clicked straight after typing a name gets that name. */
  function send(route, form) {
    return queue(async () => {
      const answer = await post(`review/${route}`, { ...which, ...form });
      Object.assign(data, answer);
      correction.showLabels();
      correction.show(chosen);
      drawLanes();
      return answer;
    });
  }

  function drawLanes() {
    const units = (found, most) => Object.entries(found).map(([name, values]) => unitLane(name, frames.time_s, values, most));
    const lanes = [
      segmentLane("Emotion", segments, colours, { chosen }),
      data.labels.length > 0 && segmentLane("Your labels", data.labels, colours, { height: 22 }),
      data.markers.length > 0 && markerLane(data.markers),
      scoreLane("Scores", frames, colours, 64),
      frames.pitch_hz.some(Boolean) && pitchLane(frames.time_s, frames.pitch_hz, 44),
      ...units(frames.states),
      ...(isFacs.checked ? units(frames.facs, MOST_FACS_INTENSITY) : units(frames.units)),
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
    if (segment) enter(segment.start_s);
  }

  function onKey(event) {
    const act = { " ": () => player.toggle(), ArrowLeft: () => step(-1), ArrowRight: () => step(1) }[event.key];
    if (!act || event.altKey || isTyping(event) || event.target.matches(event.key === " " ? "button, summary, input" : "select")) return;
    event.preventDefault();
    act();
  }

  function close() {
    cancelAnimationFrame(request);
    window.removeEventListener("keydown", onKey);
    player.close();
  }

  const isFacs = h("input", { type: "checkbox", onchange: drawLanes, onclick: (event) => event.detail && isFacs.blur() });
  window.addEventListener("keydown", onKey);
  player.element.addEventListener("loadeddata", () => (drawn = null), { capture: true });
  if (segments.length) enter(starts_s[0]);
  follow();
  const stepper = (text, title, by) => h("button", { title, ariaLabel: title, onclick: () => step(by) }, text);
  const facs = Object.keys(frames.facs).length > 0 && h("label.faint", isFacs, " FACS units");
  const transport = h(".row", play, h(".buttons", stepper("‹", "Previous segment", -1), stepper("›", "Next segment", 1)), time, facs, h(".push", legend(colours)), timeline.zoomButtons);
  const labelling = h(".correction", h(".row", h("h2", "Your label"), naming.input, correction.note), correction.buttons, naming.advice);
  const elements = [
    heading(which, data),
    data.notes.map((note) => notice(note)),
    correction.problem,
    h(".columns", player.element, h("section.card", why, labelling)),
    h("section.card", transport, timeline.element),
    h(".columns.lists", markerList(data.markers, player), correction.list),
  ];
  return { elements, close };
}

function markerList(markers, player) {
  const entry = ({ time_s, name }) => h(".row", h("button.small.number", { onclick: () => player.seek(time_s) }, clock(time_s)), name);
  return markers.length > 0 && h("section.card.markers", h("h2", counted(markers.length, "marker")), h(".entries", markers.map(entry)));
}

function sides({ face_emotion, voice_emotion, transcript }, colours) {
  const side = (name, emotion) => emotion && h("span", h("span.faint", `${name} alone `), chip(emotion, colours));
  return h(".row.sides", side("Face", face_emotion), side("Voice", voice_emotion), transcript && h("q", transcript));
}
