// Lanes on one time axis, with a playhead, picking and zoom.
import { clock, fill, h } from "./dom.js";

const GAP_PX = 4;
const AXIS_PX = 20;
const SHORTEST_VIEW_S = 2;
const TICKS_S = [0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600];

export class Timeline {
  #lanes = [];
  #whole = [0, 1];
  #shown = [0, 1];
  #time_s = null;
  #canvas = h("canvas");
  #labels = h(".lane-labels");
  #playhead = h(".playhead", { hidden: true });

  /** `onPick` gets the time that the user points at. */
  constructor(onPick = null) {
    const plot = h(".plot", this.#canvas, this.#playhead);
    this.element = h(".timeline", this.#labels, plot);
    const button = (text, title, factor) => h("button.small", { title, onclick: () => this.#zoom(factor) }, text);
    this.zoomButtons = h(".buttons", button("−", "Zoom out", 2), button("+", "Zoom in", 0.5), button("Fit", "Show all", Infinity));
    new ResizeObserver(() => this.#draw()).observe(plot);
    if (!onPick) return;
    plot.classList.add("pickable");
    plot.onpointerdown = plot.onpointermove = (event) => event.buttons === 1 && onPick(this.#timeAt(event));
    plot.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
  }

  /** The zoom is kept as long as the range stays the same. */
  show(lanes, start_s, end_s) {
    if (start_s !== this.#whole[0] || end_s !== this.#whole[1]) this.#shown = this.#whole = [start_s, end_s];
    this.#lanes = lanes.filter(Boolean);
    const label = ({ label, note, minor, height }) =>
      h(minor ? ".minor" : "", { title: label, style: { height: `${height}px` } }, h("span", label), note && h("small", note));
    fill(this.#labels, this.#lanes.map(label));
    this.#draw();
  }

  /** Moves the playhead, and the view with it when it runs out of sight. */
  setTime(time_s) {
    const [start_s, end_s] = this.#shown;
    const hasLeft = time_s != null && time_s !== this.#time_s && (time_s < start_s || time_s > end_s);
    this.#time_s = time_s;
    if (hasLeft) this.#look(time_s - 0.1 * (end_s - start_s), end_s - start_s);
    else this.#placePlayhead();
  }

  #timeAt(event) {
    const [{ left, width }, [start_s, end_s]] = [this.#canvas.getBoundingClientRect(), this.#shown];
    return start_s + ((event.clientX - left) / width) * (end_s - start_s);
  }

  #wheel(event) {
    const [start_s, end_s] = this.#shown;
    const across = event.deltaX || (event.shiftKey ? event.deltaY : 0);
    if (event.ctrlKey || event.metaKey) this.#zoom(Math.exp(event.deltaY / 200), this.#timeAt(event));
    else if (across) this.#look(start_s + (across / this.#canvas.clientWidth) * (end_s - start_s), end_s - start_s);
    else return;
    event.preventDefault();
  }

  #zoom(factor, around_s = this.#time_s ?? (this.#shown[0] + this.#shown[1]) / 2) {
    const [start_s, end_s] = this.#shown;
    const length_s = Math.min(Math.max(factor * (end_s - start_s), SHORTEST_VIEW_S), this.#whole[1] - this.#whole[0]);
    this.#look(around_s - ((around_s - start_s) / (end_s - start_s)) * length_s, length_s);
  }

  #look(start_s, length_s) {
    const from_s = Math.max(Math.min(start_s, this.#whole[1] - length_s), this.#whole[0]);
    this.#shown = [from_s, from_s + length_s];
    this.#draw();
  }

  #placePlayhead() {
    const share = (this.#time_s - this.#shown[0]) / (this.#shown[1] - this.#shown[0]);
    this.#playhead.hidden = this.#time_s == null || share < 0 || share > 1;
    this.#playhead.style.left = `${100 * share}%`;
  }

  #draw() {
    const [canvas, [start_s, end_s]] = [this.#canvas, this.#shown];
    const [width, height] = [canvas.clientWidth, this.#lanes.reduce((sum, lane) => sum + lane.height + GAP_PX, AXIS_PX)];
    if (!width) return;
    Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio }).style.height = `${height}px`;
    const context = canvas.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(context, { font: `500 12px ${getComputedStyle(canvas).fontFamily}`, textBaseline: "middle" });
    const scale = width / (end_s - start_s);
    const view = { width, x: (time_s) => (time_s - start_s) * scale, time: (x) => start_s + x / scale };
    for (const lane of this.#lanes) {
      context.save();
      context.beginPath();
      context.roundRect(0, 0, width, lane.height, 4);
      context.fillStyle = "#f3f5f8";
      context.fill();
      context.clip();
      lane.draw(context, { ...view, height: lane.height });
      context.restore();
      context.translate(0, lane.height + GAP_PX);
    }
    drawAxis(context, view, TICKS_S.find((step_s) => step_s * scale > 70) ?? 7200);
    this.#placePlayhead();
  }
}

function drawAxis(context, view, step_s) {
  context.fillStyle = "#5d6875";
  for (let time_s = Math.ceil(view.time(0) / step_s) * step_s; view.x(time_s) < view.width - 36; time_s += step_s) {
    context.fillRect(view.x(time_s), 0, 1, 14);
    context.fillText(clock(time_s, step_s < 1 ? 1 : 0), view.x(time_s) + 5, 9);
  }
}
