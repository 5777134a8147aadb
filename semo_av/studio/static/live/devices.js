// The camera and the microphone. Each is opened by itself, so that either can go on without the other.

const WANTED = {
  camera: { video: { width: { ideal: 640 }, height: { ideal: 480 }, frameRate: { ideal: 30, max: 30 } } },
  // A call's processing would change the very loudness and timbre that are measured.
  microphone: { audio: { echoCancellation: false, noiseSuppression: false, autoGainControl: false } },
};

const PROCESSING = { autoGainControl: "gain_control", noiseSuppression: "noise_suppression", echoCancellation: "echo_cancellation" };

const NEEDED = {
  camera: {
    getUserMedia: navigator.mediaDevices?.getUserMedia,
    requestVideoFrameCallback: HTMLVideoElement.prototype.requestVideoFrameCallback,
    OffscreenCanvas: window.OffscreenCanvas,
    createImageBitmap: window.createImageBitmap,
  },
  microphone: { getUserMedia: navigator.mediaDevices?.getUserMedia, AudioWorklet: window.AudioWorkletNode },
};

const CAUSES = {
  NotAllowedError: (device) => `Permission to use the ${device} was refused. It can be given in the browser's address bar.`,
  NotFoundError: (device) => `No ${device} was found.`,
  NotReadableError: (device) => `The ${device} cannot be read. Another program may be using it.`,
};

export class Devices {
  /** Each is a stream, or null. */
  camera = null;
  microphone = null;
  #problems = new Map();
  #opening = Promise.resolve();

  /** `onChange` is called whenever a device comes or goes. */
  constructor(onChange) {
    this.onChange = onChange;
  }

  get any() {
    return Boolean(this.camera || this.microphone);
  }

  /** Why a device is missing, and what follows from that; "" where both work. */
  get problem() {
    if (!this.#problems.size) return "";
    const left = this.any ? `The session goes by the ${this.camera ? "face" : "voice"} alone.` : "Nothing can be measured.";
    return [...this.#problems.values(), left].join(" ");
  }

  /** For each kind of processing: true or false, or null where the browser does not say. */
  get processing() {
    const settings = this.microphone.getAudioTracks()[0].getSettings();
    return Object.fromEntries(Object.entries(PROCESSING).map(([key, name]) => [name, key in settings ? Boolean(settings[key]) : null]));
  }

  /** Opens whichever is missing. */
  open() {
    return (this.#opening = this.#opening.then(() => this.#openMissing()));
  }

  close() {
    for (const device of Object.keys(WANTED)) this.#release(device);
    this.#problems.clear();
    this.onChange();
  }

  /** Gives a device up, as when it stops or its feed fails. */
  lose(device, problem) {
    this.#release(device);
    this.#problems.set(device, problem);
    this.onChange();
  }

  async #openMissing() {
    for (const device of Object.keys(WANTED).filter((name) => !this[name])) await this.#openOne(device);
    this.onChange();
  }

  async #openOne(device) {
    const lacking = Object.keys(NEEDED[device]).filter((name) => !NEEDED[device][name]);
    if (lacking.length) {
      const problem = `This browser lacks ${lacking.join(" and ")}, which the ${device} needs. Use a current Chrome, Edge or Firefox.`;
      return this.#problems.set(device, problem);
    }
    try {
      this[device] = await navigator.mediaDevices.getUserMedia(WANTED[device]);
    } catch (error) {
      return this.#problems.set(device, CAUSES[error.name]?.(device) ?? `The ${device} cannot be opened: ${error.message}.`);
    }
    this.#problems.delete(device);
    this[device].getTracks()[0].addEventListener("ended", () => this.lose(device, `The ${device} has stopped.`));
  }

  #release(device) {
    this[device]?.getTracks().forEach((track) => track.stop());
    this[device] = null;
  }
}
