// Sending the microphone's samples, stamped on the session's clock.

const CREEP_S = 0.001;

export class MicrophoneFeed {
  /** The loudest sample of the last block, from 0 to 1. */
  level = 0;
  #context = new AudioContext();
  #offset_s = Infinity;

  constructor(stream) {
    this.stream = stream;
  }

  async start(connection) {
    const [context, stream] = [this.#context, this.stream];
    await context.audioWorklet.addModule(new URL("blocks.js", import.meta.url));
    if (context.state === "closed") return;
    const node = new AudioWorkletNode(context, "blocks", { channelCount: 1, channelCountMode: "explicit" });
    node.port.onmessage = ({ data: { samples, end_s } }) => {
      // Blocks arrive late by varying amounts, so the earliest shows how the sound card's clock lies to ours.
      // The creep lets that estimate follow when the card's clock falls behind.
      this.#offset_s = Math.min(this.#offset_s + CREEP_S, connection.now_s - end_s);
      const start_s = end_s + this.#offset_s - samples.length / context.sampleRate;
      this.level = samples.reduce((peak, sample) => Math.max(peak, Math.abs(sample)), 0);
      if (stream.active) connection.sendSound(samples, Math.max(start_s, 0), context.sampleRate);
    };
    context.createMediaStreamSource(stream).connect(node).connect(context.destination);
  }

  stop() {
    this.#context.close();
  }
}
