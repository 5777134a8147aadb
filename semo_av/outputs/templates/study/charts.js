// Plain SVG with no style sheet, so that a saved figure looks the same elsewhere. Margins fit their measured text.

const WIDTH = 960, FONT = "Helvetica, Arial, sans-serif", INK = "#1c2430", FAINT = "#5d6875", GRID = "#e8ebef";
const MOST_NAME_PX = 260, MOST_DOTS = 400;
const ruler = document.createElement("canvas").getContext("2d");

function textWidth(text, weight = "normal") {
  ruler.font = `${weight} 12px ${FONT}`;
  return ruler.measureText(text).width;
}

/** Text that is too long loses its middle, since names often differ only at their ends. */
function fitted(text, room, weight) {
  const letters = [...text];
  for (let kept = Math.min(letters.length, 200); ; kept--) {
    const half = Math.floor(kept / 2);
    const short = kept === letters.length ? text : [...letters.slice(0, kept - half), "…", ...letters.slice(letters.length - half)].join("");
    if (!kept || textWidth(short, weight) <= room) return short;
  }
}

class Chart {
  constructor(title) {
    this.svg = this.element("svg", {role: "img", "aria-label": title, "font-family": FONT, "font-size": 12, fill: INK});
  }

  element(tag, attributes, text = "") {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) {
      element.setAttribute(name, typeof value === "number" ? +value.toFixed(2) : value);
    }
    element.textContent = text;
    return element;
  }

  add(tag, attributes, text) {
    return this.svg.appendChild(this.element(tag, attributes, text));
  }

  text(x, y, text, anchor = "start", more = {}) {
    this.add("text", {x, y: y + 4, "text-anchor": anchor, ...more}, text);
  }

  line(d, stroke, width = 1, more = {}) {
    if (d) this.add("path", {d, fill: "none", stroke, "stroke-width": width, ...more});
  }

  finished(height) {
    for (const [name, value] of Object.entries({width: WIDTH, height, viewBox: `0 0 ${WIDTH} ${height}`})) {
      this.svg.setAttribute(name, value);
    }
    return this.svg;
  }
}

/** Round ticks that hold all the values and zero. */
function ticksFor(values, most) {
  let low = 0, high = 0;
  for (const value of values) if (!Number.isNaN(value)) [low, high] = [Math.min(low, value), Math.max(high, value)];
  if (high - low < 0.01) high = low + 0.01;
  for (let power = 10 ** Math.floor(Math.log10((high - low) / most)); ; power *= 10) {
    for (const step of [power, 2 * power, 5 * power]) {
      const first = Math.floor(low / step + 1e-4), count = Math.ceil(high / step - 1e-4) - first;
      if (count <= most) return Array.from({length: count + 1}, (_, at) => +((first + at) * step).toPrecision(6));
    }
  }
}

const scale = (from, to, first, last) => (value) => first + ((value - from) / (to - from)) * (last - first);
const tickText = (tick) => String(tick).replace("-", "−");
const spot = (x, y) => `${x.toFixed(1)} ${y.toFixed(1)}`;

/** A panel for each measure and a row for each level: people's points, their mean, and its interval. */
function dotChart(title, levels, panels, shareAxis) {
  const chart = new Chart(title), names = levels.map((level) => fitted(level, MOST_NAME_PX));
  const left = Math.max(...names.map((name) => textWidth(name))) + 8;
  const across = Math.min(panels.length, panels.length % 3 || panels.length % 4 === 0 ? 4 : 3);
  const width = (WIDTH - left) / Math.max(across, 2), rowPx = levels.length > 12 ? 18 : 28;
  const height = 68 + rowPx * levels.length;
  const extent = (panel) => panel.rows.flatMap((row) => row.points.map((point) => point.value));
  panels.forEach((panel, at) => {
    const [first, top] = [left + (at % across) * width + 16, Math.floor(at / across) * height];
    const last = first + width - 36, bottom = top + 22 + rowPx * levels.length;
    const ticks = ticksFor((shareAxis ? panels : [panel]).flatMap(extent), across > 2 ? 5 : 8);
    const x = scale(ticks[0], ticks.at(-1), first, last), y = (row) => top + 22 + rowPx * (row + 0.5);
    if (at % across === 0) names.forEach((name, row) => chart.text(left - 4, y(row), name, "end"));
    chart.text(first, top + 10, fitted(panel.name, width - 24, "bold"), "start", {"font-weight": "bold"});
    for (const tick of ticks) {
      chart.line(`M${spot(x(tick), top + 22)}V${bottom}`, tick ? GRID : FAINT, tick ? 1 : 0.6);
      chart.text(x(tick), bottom + 10, tickText(tick), "middle", {"font-size": 11});
    }
    chart.text((first + last) / 2, bottom + 26, fitted(panel.scale, width - 8), "middle", {fill: FAINT});
    panel.rows.forEach((row, at) => drawEstimate(chart, row, x, y(at), rowPx, panel.colour));
  });
  return chart.finished(Math.ceil(panels.length / across) * height - 6);
}

function drawEstimate(chart, {points, mean, low, high}, x, y, rowPx, colour) {
  if (!points.length) return;
  // A person keeps one height in every row, so that the eye can follow them.
  const dots = points.map(({person, value}) => `M${spot(x(value), y + rowPx * 0.6 * (((person * 0.618 + 0.5) % 1) - 0.5))}h0`);
  const crowded = points.length > MOST_DOTS;
  chart.line(dots.join(""), colour, crowded ? 2 : 5, {"stroke-linecap": "round", opacity: crowded ? 0.35 : 0.6, class: "people"});
  if (!Number.isNaN(low)) chart.line(`M${spot(x(low), y)}H${x(high).toFixed(1)}`, INK, 2, {class: "interval"});
  chart.add("circle", {cx: x(mean), cy: y, r: 4, fill: INK, stroke: "#fff", "stroke-width": 1});
}

/** A line for each level, with its interval as a band. Each is {name, colour, dashed, rows}. */
function courseChart(title, times, step, lines, xName, yName) {
  const chart = new Chart(title), names = lines.map((line) => fitted(line.name, MOST_NAME_PX));
  const [left, top, bottom] = [64, 12, 300], right = WIDTH - Math.max(...names.map((name) => textWidth(name))) - 52;
  const ticks = ticksFor(lines.flatMap((line) => line.rows.flatMap((row) => [row.mean, row.low, row.high])), 7);
  const [from, to] = [times[0] - step / 2, times.at(-1) + step / 2];
  const x = scale(from, to, left, right), y = scale(ticks[0], ticks.at(-1), bottom, top);
  for (const tick of ticks) {
    chart.line(`M${spot(left, y(tick))}H${right.toFixed(1)}`, tick ? GRID : FAINT, tick ? 1 : 0.6);
    chart.text(left - 8, y(tick), tickText(tick), "end");
  }
  for (const tick of ticksFor([from, to], 12).filter((tick) => tick > from - 1e-6 && tick < to + 1e-6)) {
    chart.line(`M${spot(x(tick), tick ? bottom : top)}V${bottom + 4}`, FAINT, 0.6);
    chart.text(x(tick), bottom + 14, tickText(tick), "middle");
  }
  chart.text((left + right) / 2, bottom + 33, fitted(xName, right - left), "middle");
  chart.text(0, 0, fitted(yName, bottom - top), "middle", {transform: `translate(12 ${(top + bottom) / 2}) rotate(-90)`});
  lines.forEach(({rows, colour, dashed}, at) => {
    const along = (run, key) => run.map((point) => spot(x(times[point]), y(rows[point][key])));
    for (const run of runsOf(rows, (row) => !Number.isNaN(row.low))) {
      const d = `M${[...along(run, "low"), ...along(run, "high").reverse()].join(" ")}z`;
      chart.add("path", {d, fill: colour, opacity: 0.14, class: "interval"});
    }
    const style = {"stroke-linecap": "round", "stroke-linejoin": "round", "stroke-dasharray": dashed ? "5 4" : "none"};
    const most = Math.max(...rows.map((row) => row.count));
    for (const [least, width] of [[1, 0.7], [most / 2, 2]]) {
      const runs = runsOf(rows, (row) => row.count && row.count >= least);
      chart.line(runs.map((run) => `M${along(run, "mean").join(" ")}h0`).join(""), colour, width, style);
    }
    chart.line(`M${spot(right + 16, top + 8 + 19 * at)}h22`, colour, 2, style);
    chart.text(right + 46, top + 8 + 19 * at, names[at]);
  });
  return chart.finished(bottom + 44);
}

/** The positions of each stretch of rows that pass a test. */
function runsOf(rows, passes) {
  const runs = [[]];
  rows.forEach((row, at) => (passes(row) ? runs.at(-1).push(at) : runs.push([])));
  return runs.filter((run) => run.length);
}
