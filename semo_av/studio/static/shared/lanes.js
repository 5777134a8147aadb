// The lanes of a timeline. Each is { label, height, draw(context, view) }, where view has the lane's width and
// height in pixels, x(time_s) and time(x).

const INK = "#1c2430";
const ACCENT = "#3d55d8";
const STEP_PX = 2;
const LONGEST_GAP_S = 2;
const MARKER_ROWS = 3;
const MARKER_PX = 16;

/** The last row at or before a time, or -1. */
export function rowAt(times, time_s) {
  let [low, high] = [0, times.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (times[middle] <= time_s) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** Unbroken runs of points [x, ...values] across the view, for columns of values that share their times. */
function runs(times, columns, view) {
  const found = [[]];
  for (let x = 0; x < view.width + STEP_PX; x += STEP_PX) {
    const time_s = view.time(x);
    const row = rowAt(times, time_s);
    const apart_s = times[row + 1] - times[row];
    const isJoined = columns[0][row + 1] != null && apart_s < LONGEST_GAP_S;
    if (columns[0][row] == null || !(isJoined || time_s - times[row] < 0.1)) {
      if (found.at(-1).length) found.push([]);
      continue;
    }
    const [next, share] = isJoined ? [row + 1, (time_s - times[row]) / apart_s] : [row, 0];
    found.at(-1).push([x, ...columns.map((values) => values[row] + share * (values[next] - values[row]))]);
  }
  return found.filter((run) => run.length);
}

function fillUnder(context, run, level, height, colour) {
  context.beginPath();
  context.moveTo(run[0][0], height);
  for (const point of run) context.lineTo(point[0], height * (1 - level(point)));
  context.lineTo(run.at(-1)[0], height);
  context.fillStyle = colour;
  context.fill();
}

function inkOn(colour) {
  const [red, green, blue] = colour.match(/\w\w/g).map((pair) => parseInt(pair, 16));
  return 0.3 * red + 0.59 * green + 0.11 * blue > 140 ? INK : "#fff";
}

export function segmentLane(label, segments, colours, { height = 34, chosen = null } = {}) {
  function draw(context, view) {
    for (const segment of segments) {
      const [left, right] = [Math.max(view.x(segment.start_s), -9), Math.min(view.x(segment.end_s), view.width + 9)];
      if (right < 0 || left > view.width || !segment.emotion) continue;
      const [colour, gap] = [colours[segment.emotion] ?? "#555555", right - left > 6 ? 1 : 0];
      context.beginPath();
      context.roundRect(left + gap, 1, right - left - 2 * gap, height - 2, 5 * gap);
      const isUncertain = segment.certain === false;
      context.fillStyle = isUncertain ? `${colour}66` : colour;
      context.fill();
      if (chosen?.start_s === segment.start_s) {
        Object.assign(context, { strokeStyle: INK, lineWidth: 2 }).stroke();
      }
      const text = segment.emotion + (isUncertain ? "?" : "");
      if (height > 20 && context.measureText(text).width + 14 < right - left) {
        context.fillStyle = isUncertain ? INK : inkOn(colour);
        context.fillText(text, Math.max(left, 0) + 8, height / 2);
      }
    }
  }
  return { label, height, draw };
}

/** The emotions' probabilities, stacked. */
export function scoreLane(label, frames, colours, height = 84) {
  function draw(context, view) {
    const emotions = Object.keys(frames.p);
    const sum = (point, count) => point.slice(1, count + 1).reduce((a, b) => a + b);
    for (const run of runs(frames.time_s, Object.values(frames.p), view)) {
      for (let count = emotions.length; count > 0; count--) {
        const level = (point) => sum(point, count) / sum(point, emotions.length);
        fillUnder(context, run, level, height, colours[emotions[count - 1]]);
      }
    }
  }
  return { label, height, draw };
}

export function pitchLane(times, pitch_hz, height = 54) {
  const sorted = pitch_hz.filter((hz) => hz != null).sort((a, b) => a - b);
  const [low, high] = [0.92 * sorted[Math.floor(0.01 * sorted.length)], 1.08 * sorted[Math.floor(0.99 * sorted.length)]];
  function draw(context, view) {
    Object.assign(context, { strokeStyle: INK, lineWidth: 2, lineJoin: "round", lineCap: "round" });
    for (const run of runs(times, [pitch_hz], view)) {
      context.beginPath();
      for (const [x, hz] of [run[0], ...run]) context.lineTo(x, height - 4 - ((height - 8) * Math.log(hz / low)) / Math.log(high / low));
      context.stroke();
    }
  }
  return { label: "Pitch", note: sorted.length ? `${low.toFixed()}–${high.toFixed()} Hz` : "", height, draw };
}

/** `values` run from 0 to `most`. */
export function unitLane(name, times, values, most = 1) {
  function draw(context, view) {
    for (const run of runs(times, [values], view)) fillUnder(context, run, (point) => point[1] / most, view.height, `${ACCENT}b0`);
  }
  return { label: name, minor: true, height: 16, draw };
}

/** A name takes the first row that has room for it. Where none has, a count of the hidden names invites a zoom. */
export function markerLane(markers) {
  const rows = Math.min(Math.max(markers.length, 1), MARKER_ROWS);
  function draw(context, view) {
    const names = Array.from({ length: rows }, () => ({ right: -Infinity }));
    const written = [];
    context.fillStyle = INK;
    for (const { time_s, name } of markers) {
      const x = view.x(time_s);
      if (x < 0 || x > view.width) continue;
      const width = context.measureText(`${name} +9`).width + 8;
      const left = x + width > view.width ? x - width : x;
      const row = names.findIndex((last) => last.right <= left);
      if (row < 0) written.at(-1).hidden++;
      else written.push((names[row] = { name, x, row, isBefore: left < x, right: left + width, hidden: 0 }));
      context.fillRect(x - 1, 3 + MARKER_PX * Math.max(row, 0), 2, row < 0 ? 3 : MARKER_PX - 2);
    }
    for (const { name, x, row, isBefore, hidden } of written) {
      context.textAlign = isBefore ? "right" : "left";
      context.fillText(hidden ? `${name} +${hidden}` : name, x + (isBefore ? -5 : 5), 3 + MARKER_PX * (row + 0.5));
    }
  }
  return { label: "Markers", height: 6 + MARKER_PX * rows, draw };
}
