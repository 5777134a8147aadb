// One session's socket and its clock. The binary layout is described in pages/live.py.
import { address } from "../shared/api.js";

const [FRAME, SOUND] = [1, 2];
const HEADER_BYTES = 16;

export class Connection {
  #socket;
  #zero_ms = 0;

  /** `onEvent` gets every event. The last is always of the type "end" or "error". */
  constructor(settings, onEvent) {
    let isOver = false;
    this.#socket = new WebSocket(address("live/socket").href.replace("http", "ws"));
    this.#socket.onopen = () => this.#socket.send(JSON.stringify(settings));
    this.#socket.onmessage = ({ data }) => {
      const event = JSON.parse(data);
      if (event.type === "start") this.#zero_ms = performance.now();
      isOver = event.type === "end" || event.type === "error";
      onEvent(event);
    };
    const lost = "The studio has stopped. What was measured until then is saved, and is listed under Review.";
    this.#socket.onclose = () => isOver || onEvent({ type: "error", error: lost });
  }

  get now_s() {
    return (performance.now() - this.#zero_ms) / 1000;
  }

  sendFrame(jpeg, time_s, droppedBefore) {
    this.#sendBinary(FRAME, droppedBefore, time_s, jpeg);
  }

  sendSound(samples, time_s, rate_hz) {
    this.#sendBinary(SOUND, rate_hz, time_s, samples.buffer);
  }

  command(type, details = {}) {
    this.#send(JSON.stringify({ type, ...details }));
  }

  #sendBinary(kind, number, time_s, payload) {
    const message = new Uint8Array(HEADER_BYTES + payload.byteLength);
    const header = new DataView(message.buffer);
    header.setUint32(0, kind, true);
    header.setUint32(4, number, true);
    header.setFloat64(8, time_s, true);
    message.set(new Uint8Array(payload), HEADER_BYTES);
    this.#send(message);
  }

  #send(message) {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(message);
  }
}
