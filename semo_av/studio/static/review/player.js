// Plays the recording. Where the browser cannot, or there is none, the clock runs all the same, with stills if any.
import { address, newestOnly } from "../shared/api.js";
import { h } from "../shared/dom.js";

const NO_SOUND = "This browser cannot play the file, so it is shown as stills, without sound.";

export class Player {
  #video = null;
  #still = null;
  #time_s = 0;
  #since_ms = null;
  #box = h("canvas");

  constructor({ media, no_media, kind, duration_s }) {
    Object.assign(this, { media, duration_s });
    this.element = h(".stage", h("p", no_media ?? (kind === "audio" ? "Sound only" : "")), this.#box);
    if (!media) return;
    if (kind === "picture" || kind === "sequence") {
      this.#showStills();
      return;
    }
    const fallBack = () => {
      this.#video.remove();
      this.#video = null;
      if (kind === "audio") this.element.firstChild.textContent = "This browser cannot play the file.";
      else this.#showStills(NO_SOUND);
    };
    const onloadedmetadata = () => kind === "video" && !this.#video.videoWidth && fallBack();
    this.#video = h("video", { src: address("media", { path: media }), playsInline: true, onerror: fallBack, onloadedmetadata });
    this.#box.before(this.#video);
  }

  get time_s() {
    if (this.#video) return this.#video.currentTime;
    return Math.min(this.#time_s + (this.#since_ms ? performance.now() - this.#since_ms : 0) / 1000, this.duration_s);
  }

  get isPlaying() {
    return this.#video ? !this.#video.paused : this.#since_ms !== null && this.time_s < this.duration_s;
  }

  seek(time_s) {
    if (this.#video) this.#video.currentTime = time_s;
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
    this.#video?.pause();
  }

  #showStills(note) {
    this.#still = h("img", { alt: "", onload: () => this.element.dispatchEvent(new Event("loadeddata")) });
    this.#box.before(this.#still, note ? h("small", note) : "");
    this.#fetchStill();
  }

  #fetchStill = newestOnly(async () => {
    const time_s = Math.max(Math.min(this.time_s, this.duration_s - 0.05), 0).toFixed(2);
    const source = address("still", { path: this.media, time_s }).href;
    if (this.#still.src === source) return;
    this.#still.src = source;
    await this.#still.decode().catch(() => {});
  });
}
