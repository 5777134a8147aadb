// An audio worklet that gathers the microphone's samples into blocks of about 20 ms. It plays nothing.

const BLOCK = 896;

class Blocks extends AudioWorkletProcessor {
  #samples = new Float32Array(BLOCK);
  #filled = 0;

  process([[input]]) {
    for (const sample of input ?? []) {
      this.#samples[this.#filled++] = sample;
      if (this.#filled === BLOCK) {
        this.port.postMessage({ samples: this.#samples, end_s: currentTime + input.length / sampleRate });
        this.#filled = 0;
      }
    }
    return true;
  }
}

registerProcessor("blocks", Blocks);
