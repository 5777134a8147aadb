// A running session: it feeds the server, guides the calibration, and shows what comes back.
import { clock, fill, h, toast } from "../shared/dom.js";
import { createBoard } from "./board.js";
import { CameraFeed } from "./camera.js";
import { Connection } from "./connection.js";
import { drawMesh } from "./mesh.js";
import { MicrophoneFeed } from "./microphone.js";
import { createNotices } from "./notices.js";

const REDRAW_MS = 200;
const STALE_S = 2;
const QUIET_SHARE = 0.35;
const SENTENCE = "“The train leaves at ten, and the next one an hour later.”";

export class Session {
  #connection;
  #camera;
  #microphone;
  #board;
  #timer;
  #start;
  #notify;
  #answers_s = [];
  #face = { seen: true, time_s: 0 };
  #measured_s = 0;
  #dropped = 0;
  #status = h("span.faint.push.number");
  #level = h("i");

  /** `view` holds the page's elements. `onStart` gets the first event, and `onOver` the last. */
  constructor(settings, devices, view, { onStart, onOver }) {
    Object.assign(this, { settings, devices, view, onStart, onOver });
    this.#notify = createNotices(view.notices);
    // Browsers start sound only from a click, so this cannot wait for the server.
    this.#microphone = devices.microphone && new MicrophoneFeed(devices.microphone);
    this.#connection = new Connection(settings, (event) => this.#take(event));
  }

  /** Keeps a feed running for each device that is open, and none for one that has stopped. */
  follow() {
    if (!this.#timer) return;
    const { devices } = this;
    if (devices.camera) {
      const fail = () => devices.lose("camera", "The camera's pictures cannot be encoded.");
      this.#camera ??= new CameraFeed(this.view.video, this.#connection, fail);
    } else {
      this.#camera?.stop();
      [this.#camera, this.#dropped] = [null, this.#dropped + (this.#camera?.dropped ?? 0)];
    }
    if ((this.#microphone?.stream ?? null) === devices.microphone) return;
    this.#microphone?.stop();
    this.#microphone = devices.microphone && new MicrophoneFeed(devices.microphone);
    this.#listen();
  }

  #listen() {
    if (!this.#microphone) return this.#board?.lose("voice");
    this.#connection.command("microphone", { processing: this.devices.processing });
    const fail = (error) => this.devices.lose("microphone", `The microphone's sound cannot be read: ${error.message}.`);
    this.#microphone.start(this.#connection).catch(fail);
  }

  #take(event) {
    if (event.type === "start") return this.#begin(event);
    if (event.type === "end" || event.type === "error") {
      this.#halt();
      return this.onOver(event);
    }
    if (event.type === "notice") this.#notify(event.topic, event.text);
    if (event.type === "marker") toast(`Marked “${event.name}” at ${clock(event.time_s)}`);
    if (event.type === "face") {
      if (!this.#camera || !this.#timer) return;
      this.#camera.answered(event.time_s);
      this.#answers_s.push(this.#connection.now_s);
      this.#face = { ...event, time_s: this.#connection.now_s };
      drawMesh(this.view.mesh, this.view.video, event.landmarks, this.#start.colours[event.fused?.emotion] ?? "#fff");
    }
    this.#board?.take(event);
  }

  #begin(start) {
    const { settings, devices, view } = this;
    this.#start = start;
    this.onStart(start);
    this.#board = settings.blind ? null : createBoard(start);
    fill(view.side, this.#board?.side);
    fill(view.below, this.#board?.below);
    fill(view.controls, this.#controls());
    this.#timer = setInterval(() => this.#draw(), REDRAW_MS);
    if (this.#microphone?.stream === devices.microphone) this.#listen();
    this.follow();
    this.#draw();
  }

  #controls() {
    const name = h("input", { type: "text", maxLength: 200, placeholder: "Marker's name", ariaLabel: "Marker's name" });
    const mark = (event) => {
      event.preventDefault();
      this.#connection.command("marker", { name: name.value, time_s: this.#connection.now_s });
      name.select();
    };
    const end = () => {
      this.#halt();
      fill(this.view.controls, h("section.card", "Writing the results…"));
      this.#connection.command("stop");
    };
    return h(
      "section.card",
      h(
        ".row",
        h("b", this.settings.participant || "Unnamed session"),
        this.settings.record && h("span.recording", "storing picture and sound"),
        h("span.track.level", { title: "The microphone's level" }, this.#level),
        this.#status,
      ),
      h("p.faint", `Neutral point: ${this.#start.baseline}`),
      h(".row", h("form.row", { onsubmit: mark }, name, h("button", "Mark")), h("button.primary.push", { onclick: end }, "End the session")),
    );
  }

  #draw() {
    const now_s = this.#connection.now_s;
    const isWatching = Boolean(this.#camera) && now_s - this.#face.time_s < STALE_S;
    if (!isWatching) {
      this.#board?.lose("face");
      drawMesh(this.view.mesh, this.view.video, null);
    }
    this.#notify("camera", this.#camera && !isWatching && "No pictures are coming from the camera.");
    const follow = { label: "That is the participant", onclick: () => this.#connection.command("follow") };
    const other = "The participant is out of view. Someone else's face is in view, and is not scored here.";
    this.#notify("bystander", isWatching && !this.#face.seen && this.#face.others > 0 && other, follow);
    this.#status.textContent = this.#pace(now_s);
    this.#level.style.width = `${100 * Math.sqrt(this.#microphone?.level ?? 0)}%`;
    this.view.stage.classList.toggle("covered", this.settings.blind && now_s > this.#start.calibration_s);
    fill(this.view.guide, this.#guidance(now_s / this.#start.calibration_s, isWatching));
    this.#board?.draw(this.#measured_s);
  }

  #pace(now_s) {
    if (!this.devices.any) return `Stopped at ${clock(this.#measured_s, 0)}`;
    this.#measured_s = now_s;
    this.#answers_s = this.#answers_s.filter((time_s) => time_s > now_s - 1);
    if (!this.#camera) return clock(now_s, 0);
    return `${clock(now_s, 0)} · ${this.#answers_s.length} frames/s · ${this.#dropped + this.#camera.dropped} dropped`;
  }

  #guidance(calibrated, isWatching) {
    if (!this.devices.any) return h("b", "Nothing is being measured");
    const unseen = isWatching && !this.#face.seen && h("b", this.#face.others ? "The participant is not in view" : "No face is in view");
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
