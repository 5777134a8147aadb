// Plays a recording on the results' clock, from a copy if the browser cannot play the file itself. Until that is
// ready, or where there is no recording, the clock runs all the same, with stills if there are any.
import { address, job, newestOnly } from "./api.js";
import { h, percent } from "./dom.js";

export class Player {
  /** Whether it is still finding out how to play the recording. */
  isPreparing = false;
  #video = null;
  #offset_s = 0;
  #still = null;
  #time_s = 0;
  #since_ms = null;
  #box = h("canvas");
  #note = h("small", { hidden: true });
  #closing = new AbortController();

  /** `media` names the recording, and `stretch` the time and the sound of it that count. */
  constructor({ media, stretch, no_media, kind, duration_s }) {
    Object.assign(this, { media, stretch, kind, duration_s });
    this.element = h(".stage", h("p", no_media ?? (kind === "audio" ? "Sound only" : "")), this.#box, this.#note);
    if (!media) return;
    if (kind === "picture" || kind === "sequence") this.#showStills();
    else this.#prepare();
  }

  get time_s() {
    if (this.#video) return this.#video.currentTime + this.#offset_s;
    return Math.min(this.#time_s + (this.#since_ms ? performance.now() - this.#since_ms : 0) / 1000, this.duration_s);
  }

  /** Whether there is anything to see or hear, or only the clock. */
  get isShowing() {
    return Boolean(this.#video ?? this.#still);
  }

  get isPlaying() {
    return this.#video ? !this.#video.paused : this.#since_ms !== null && this.time_s < this.duration_s;
  }

  seek(time_s) {
    if (this.#video) this.#video.currentTime = time_s - this.#offset_s;
    [this.#time_s, this.#since_ms] = [time_s, this.isPlaying ? performance.now() : null];
  }

  toggle() {
    if (this.#video) return this.isPlaying ? this.#video.pause() : this.#video.play().catch(() => {});
    const [time_s, wasPlaying] = [this.time_s, this.isPlaying];
    [this.#time_s, this.#since_ms] = [time_s < this.duration_s ? time_s : 0, wasPlaying ? null : performance.now()];
  }

  /** Brings the still up to date, and frames the face. `box` is in fractions of the picture. */
  draw(box, colour) {
    if (this.#still) this.#fetchStill();
    const [width, height] = this.#video ? [this.#video.videoWidth, this.#video.videoHeight] : [this.#still?.naturalWidth, this.#still?.naturalHeight];
    if (!width) return;
    const context = Object.assign(this.#box, { width: (800 * width) / height, height: 800 }).getContext("2d");
    if (box?.[0] == null) return;
    const [left, top, right, bottom] = box.map((edge, index) => edge * (index % 2 ? this.#box.height : this.#box.width));
    context.roundRect(left - 12, top - 12, right - left + 24, bottom - top + 24, 22);
    Object.assign(context, { strokeStyle: colour, lineWidth: 5 }).stroke();
  }

  close() {
    this.#closing.abort();
    // Without its source, the element gives up its connection, of which a browser allows only six.
    this.#video?.removeAttribute("src");
    this.#video?.load();
  }

  /** The studio knows most files that need a copy. For the others, the browser's refusal asks for one. */
  async #prepare(refused = false) {
    const { signal } = this.#closing;
    const onProgress = (share) => {
      this.#say(`Making a copy that the browser can play: ${percent(share)}`);
      if (this.kind === "video") this.#showStills();
    };
    this.isPreparing = true;
    try {
      const { copy, offset_s } = await job("playable", { path: this.media, ...this.stretch, refused }, onProgress, signal);
      const video = await loaded(copy ? address(`copies/${copy}`) : address("media", { path: this.media }), this.kind);
      if (!video && !refused) return this.#prepare(true);
      if (!video) throw new Error("This browser cannot play it.");
      if (!signal.aborted) this.#take(video, offset_s, refused);
    } catch (error) {
      this.#say(`${error.message} ${this.kind === "video" ? "It is shown as stills, without sound." : ""}`);
      if (this.kind === "video" && !signal.aborted) this.#showStills();
    }
    this.isPreparing = false;
    this.element.dispatchEvent(new Event("loadeddata"));
  }

  #take(video, offset_s, isLastResort) {
    const [time_s, wasPlaying] = [this.time_s, this.isPlaying];
    this.#still?.remove();
    [this.#video, this.#offset_s, this.#still] = [video, offset_s, null];
    this.#box.before(video);
    this.#say("");
    video.onerror = () => {
      [this.#time_s, this.#since_ms, this.#video] = [this.time_s, null, null];
      video.remove();
      if (isLastResort) this.#say("This browser cannot play it. Is there a loudspeaker?");
      else this.#prepare(true);
    };
    this.seek(time_s);
    if (wasPlaying) this.toggle();
  }

  #say(text) {
    Object.assign(this.#note, { textContent: text, hidden: !text });
  }

  #showStills() {
    if (this.#still) return;
    this.#still = h("img", { alt: "", onload: () => this.element.dispatchEvent(new Event("loadeddata")) });
    this.#box.before(this.#still);
    this.#fetchStill();
  }

  #fetchStill = newestOnly(async () => {
    const time_s = Math.max(Math.min(this.time_s, this.duration_s - 0.05), 0).toFixed(2);
    const source = address("still", { path: this.media, time_s }).href;
    if (!this.#still || this.#still.src === source) return;
    this.#still.src = source;
    await this.#still.decode().catch(() => {});
  });
}

/** A video element that is ready to play, or null. */
function loaded(src, kind) {
  return new Promise((resolve) => {
    const onloadedmetadata = () => resolve(kind === "video" && !video.videoWidth ? null : video);
    const video = h("video", { src, playsInline: true, preload: "auto", onloadedmetadata, onerror: () => resolve(null) });
  });
}
