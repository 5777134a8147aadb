// The open rule set with its unsaved edits. Sliders and the editor both change the files' text, and nothing else.

const PAUSE_MS = 700;
const MOST_STEPS = 500;

export class Draft {
  /** For each file, where its weights stand in its text; null from a typed edit until the server has read it. */
  weights = null;
  mistakes = [];
  /** Counts edits, so that an answer about older text can be told from a current one. */
  edition = 0;
  /** The edition that the studio has stored. */
  kept = 0;
  #done = [];
  #undone = [];

  /** `saved` holds each file as it was on disk when its edits began, and `texts` as it is now. */
  constructor(opened) {
    Object.assign(this, opened);
  }

  get files() {
    return { rules: this.rules, saved: this.saved, texts: { ...this.texts } };
  }

  isEdited(file = null) {
    return (file ? [file] : Object.keys(this.texts)).some((name) => this.texts[name] !== this.saved[name]);
  }

  /** Takes the studio's account of the set, in which files may have changed on disk or in another tab. */
  adopt({ texts, ...others }) {
    for (const [file, text] of Object.entries(texts)) {
      if (file in this.texts && text !== this.texts[file]) this.#note(file, null);
    }
    Object.assign(this, others, { texts, weights: null, kept: ++this.edition });
  }

  /** Changes of one `kind` in quick succession are undone together. */
  type(file, text, kind = null) {
    this.#note(file, kind);
    this.texts[file] = text;
    this.weights = null;
    this.edition++;
  }

  /** Rewrites one weight's characters, and moves the places of those after it. */
  setWeight(file, weight, value) {
    this.#note(file, weight);
    const letters = Array.from(this.texts[file]);
    const written = weight.template.replace("{}", value);
    this.texts[file] = letters.slice(0, weight.start).join("") + written + letters.slice(weight.end).join("");
    const growth = Array.from(written).length - (weight.end - weight.start);
    for (const later of this.weights[file].filter((other) => other.start > weight.start)) {
      later.start += growth;
      later.end += growth;
    }
    Object.assign(weight, { value, end: weight.end + growth });
    this.edition++;
  }

  /** Takes back the file's last change or, for null, that of any file. Says whether there was one. */
  undo(file) {
    return this.#move(file, this.#done, this.#undone);
  }

  redo(file) {
    return this.#move(file, this.#undone, this.#done);
  }

  #move(file, from, to) {
    const index = from.findLastIndex((step) => step.file === (file ?? step.file) && step.file in this.texts);
    if (index < 0) return false;
    const [step] = from.splice(index, 1);
    to.push({ file: step.file, text: this.texts[step.file] });
    this.texts[step.file] = step.text;
    this.weights = null;
    this.edition++;
    return true;
  }

  #note(file, kind) {
    const [last, at_ms] = [this.#done.at(-1), performance.now()];
    if (kind && last?.kind === kind && last.file === file && at_ms - last.at_ms < PAUSE_MS) last.at_ms = at_ms;
    else this.#done = [...this.#done.slice(-MOST_STEPS), { file, kind, at_ms, text: this.texts[file] }];
    this.#undone = this.#undone.filter((step) => step.file !== file);
  }
}
