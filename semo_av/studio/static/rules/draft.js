// The open rule set with its unsaved edits. Sliders and the editor both change the files' text, and nothing else.

export class Draft {
  /** For each file, where its weights stand in its text; null from a typed edit until the server has read it. */
  weights = null;
  mistakes = [];
  /** Counts edits, so that an answer about older text can be told from a current one. */
  edition = 0;

  constructor({ rules, shipped, stamps, texts: saved }, texts) {
    Object.assign(this, { rules, shipped, stamps, saved, texts: { ...texts } });
  }

  isEdited(file = null) {
    return (file ? [file] : Object.keys(this.texts)).some((name) => this.texts[name] !== this.saved[name]);
  }

  type(file, text) {
    this.texts[file] = text;
    this.weights = null;
    this.edition++;
  }

  /** Rewrites one weight's characters, and moves the places of those after it. */
  setWeight(file, weight, value) {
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
}
