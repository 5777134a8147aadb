// Sending the camera's frames. Only a few are ever on their way, so a slow machine drops frames and never lags.

const MOST_ON_THEIR_WAY = 3;
const SILENT_S = 0.25;

export class CameraFeed {
  dropped = 0;
  #unreported = 0;
  #onTheirWay = [];
  #presented = null;
  #shown_s = 0;
  #callback;
  #worker = new Worker(new URL("encoder.js", import.meta.url));

  constructor(video, connection, onFailure) {
    Object.assign(this, { video, connection });
    this.#worker.onerror = onFailure;
    this.#worker.onmessage = ({ data }) => {
      if (data.jpeg) {
        connection.sendFrame(data.jpeg, data.time_s, this.#unreported);
        this.#unreported = 0;
      } else if (data.failed) {
        this.#giveUp(data.time_s);
      } else if (document.hidden && connection.now_s - this.#shown_s > SILENT_S) {
        // A hidden tab gets no frame callbacks, as when a stimulus covers it. The worker's clock stands in.
        this.#presented = null;
        this.#grab();
      }
    };
    this.#watch();
  }

  /** The server has answered for this frame, and so is done with those before it too. */
  answered(time_s) {
    this.#onTheirWay = this.#onTheirWay.filter((sent_s) => sent_s > time_s + 0.001);
  }

  stop() {
    this.video.cancelVideoFrameCallback(this.#callback);
    this.#worker.terminate();
  }

  #watch() {
    this.#callback = this.video.requestVideoFrameCallback((_, { presentedFrames }) => {
      this.#drop(presentedFrames - 1 - (this.#presented ?? presentedFrames - 1));
      [this.#presented, this.#shown_s] = [presentedFrames, this.connection.now_s];
      this.#watch();
      this.#grab();
    });
  }

  async #grab() {
    // A muted camera leaves its last picture standing, which is no longer how the person looks.
    if (!this.video.videoWidth || !this.video.srcObject?.active || this.video.srcObject.getTracks()[0].muted) return;
    if (this.#onTheirWay.length >= MOST_ON_THEIR_WAY) return this.#drop(1);
    const time_s = this.connection.now_s;
    this.#onTheirWay.push(time_s);
    try {
      const picture = await createImageBitmap(this.video);
      this.#worker.postMessage({ picture, time_s }, [picture]);
    } catch {
      this.#giveUp(time_s);
    }
  }

  #giveUp(time_s) {
    this.#onTheirWay = this.#onTheirWay.filter((sent_s) => sent_s !== time_s);
    this.#drop(1);
  }

  #drop(frames) {
    this.dropped += frames;
    this.#unreported += frames;
  }
}
