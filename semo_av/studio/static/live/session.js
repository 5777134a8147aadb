// A running session: it feeds the server, guides the calibration, and shows what comes back.
import { clock, fill, h, toast } from "../shared/dom.js";
import { createBoard } from "./board.js";
import { CameraFeed } from "./camera.js";
import { Connection } from "./connection.js";
import { drawMesh } from "./mesh.js";
import { MicrophoneFeed } from "./microphone.js";

const REDRAW_MS = 200;
const QUIET_SHARE = 0.35;
const SENTENCE = "“The train leaves at ten, and the next one an hour later.”";

export class Session {
  #connection;
  #camera;
  #microphone;
  #board;
  #timer;
  #start;
  #answers_s = [];
  #isSeen = true;
  #status = h("span.faint.push.number");
  #level = h("i");

  /** `view` holds the page's elements. `onOver` gets the last event. */
  constructor(settings, devices, view, onOver) {
    Object.assign(this, { settings, devices, view, onOver });
    // Browsers start sound only from a click, so this cannot wait for the server.
    this.#microphone = devices.microphone && new MicrophoneFeed();
    this.#connection = new Connection(settings, (event) => this.#take(event));
  }

  #take(event) {
    if (event.type === "start") return this.#begin(event);
    if (event.type === "end" || event.type === "error") {
      this.#halt();
      return this.onOver(event);
    }
    if (event.type === "baseline") this.#explain(event);
    if (event.type === "marker") toast(`Marked “${event.name}” at ${clock(event.time_s)}`);
    if (event.type === "face" && this.#timer) {
      this.#camera.answered(event.time_s);
      this.#answers_s.push(this.#connection.now_s);
      this.#isSeen = event.seen;
      drawMesh(this.view.mesh, this.view.video, event.landmarks, this.#start.colours[event.fused?.emotion] ?? "#fff");
    }
    this.#board?.take(event);
  }

  #begin(start) {
    const { settings, devices, view } = this;
    this.#start = start;
    this.#camera = devices.camera && new CameraFeed(view.video, this.#connection);
    this.#microphone?.start(devices.microphone, this.#connection);
    this.#board = settings.blind ? null : createBoard(start.colours);
    fill(view.side, this.#board?.side);
    fill(view.below, this.#board?.below);
    fill(view.controls, this.#controls());
    this.#timer = setInterval(() => this.#draw(), REDRAW_MS);
    this.#draw();
  }

  #controls() {
    const name = h("input", { type: "text", maxLength: 200, placeholder: "Marker's name", ariaLabel: "Marker's name" });
    const mark = (event) => {
      event.preventDefault();
      this.#connection.mark(name.value);
      name.select();
    };
    const end = () => {
      this.#halt();
      fill(this.view.controls, h("section.card", "Writing the results…"));
      this.#connection.stop();
    };
    return h(
      "section.card",
      h(
        ".row",
        h("b", this.settings.participant || "Unnamed session"),
        this.settings.record && h("span.recording", "storing picture and sound"),
        this.#microphone && h("span.track.level", { title: "The microphone's level" }, this.#level),
        this.#status,
      ),
      h(".row", h("form.row", { onsubmit: mark }, name, h("button", "Mark")), h("button.primary.push", { onclick: end }, "End the session")),
    );
  }

  #explain({ face, voice }) {
    const lacking = [this.devices.camera && face !== "given" && "face", this.devices.microphone && voice !== "given" && "voice"];
    const names = lacking.filter(Boolean).join(" or ");
    const text = `The baseline holds no neutral ${names}, so the population's is used in its place.`;
    fill(this.view.baseline, names && !this.settings.blind ? h("p.notice", text) : null);
  }

  #draw() {
    const now_s = this.#connection.now_s;
    this.#answers_s = this.#answers_s.filter((time_s) => time_s > now_s - 1);
    const pace = this.#camera ? ` · ${this.#answers_s.length} frames/s · ${this.#camera.dropped} dropped` : "";
    this.#status.textContent = clock(now_s, 0) + pace;
    this.#level.style.width = `${100 * Math.sqrt(this.#microphone?.level ?? 0)}%`;
    this.view.stage.classList.toggle("covered", this.settings.blind && now_s > this.#start.calibration_s);
    fill(this.view.guide, this.#guidance(now_s / this.#start.calibration_s));
    this.#board?.draw(now_s);
  }

  #guidance(calibrated) {
    const unseen = !this.#isSeen && h("b", "No face is in view");
    if (!(calibrated < 1)) return unseen || (this.settings.blind && h("b", "The session is running"));
    const isSpeaking = this.#microphone && (calibrated > QUIET_SHARE || !this.#camera);
    return [
      h("small", isSpeaking ? "Now say, in your everyday voice" : "Calibrating"),
      unseen || h("b", isSpeaking ? SENTENCE : "Relax your face and look at the camera"),
      h("progress", { value: calibrated }),
    ];
  }

  #halt() {
    if (this.#timer === null) return;
    clearInterval(this.#timer);
    this.#timer = null;
    this.#camera?.stop();
    this.#microphone?.stop();
    drawMesh(this.view.mesh, this.view.video, null);
    fill(this.view.guide);
  }
}
