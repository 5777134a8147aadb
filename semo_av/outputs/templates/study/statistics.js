// Means over people, with intervals from resampling them. A missing value is NaN throughout.

const decoded = (text) => {
  const letters = atob(text), bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  return bytes;
};

/** A small seeded generator of numbers from 0 to 1, so that a figure is the same each time it is drawn. */
function seeded(state) {
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
  };
}

/** Each person's weighted mean of their observations. An observation is {person, weight, value(column)}. */
function personMeans(observations, width) {
  const people = new Map();
  for (const {person, weight, value} of observations) {
    if (!people.has(person)) people.set(person, {person, sums: new Float64Array(width), counts: new Float64Array(width)});
    const {sums, counts} = people.get(person);
    for (let column = 0; column < width; column++) {
      const number = value(column);
      if (Number.isNaN(number)) continue;
      sums[column] += weight * number;
      counts[column] += weight;
    }
  }
  return [...people.values()]
    .sort((a, b) => a.person - b.person)
    .map(({person, sums, counts}) => ({person, counts, means: sums.map((sum, column) => sum / counts[column])}));
}

/** For each column: the people who have a value, their mean, and its interval where they are enough. */
function estimates(observations, width, {resamples, tails}) {
  const everyone = personMeans(observations, width);
  return Array.from({length: width}, (_, column) => {
    const points = everyone
      .filter(({counts}) => counts[column])
      .map(({person, counts, means}) => ({person, count: counts[column], value: means[column]}));
    const values = Float64Array.from(points, (point) => point.value), n = values.length;
    const count = points.reduce((sum, point) => sum + point.count, 0);
    const estimate = {points, count, mean: values.reduce((a, b) => a + b, 0) / n, low: NaN, high: NaN};
    if (!tails[n]) return estimate;
    const means = resampledMeans(values, resamples).sort();
    return {...estimate, low: quantile(means, tails[n]), high: quantile(means, 1 - tails[n])};
  });
}

let drawnSoFar = new Float32Array();

/** Drawing takes longer than adding up, so every estimate uses the same draws. */
function drawn(count) {
  if (drawnSoFar.length < count) {
    const random = seeded(1);
    drawnSoFar = new Float32Array(count);
    for (let at = 0; at < count; at++) drawnSoFar[at] = random() * 0.9999999;
  }
  return drawnSoFar;
}

function resampledMeans(values, resamples) {
  const n = values.length, draws = drawn(n * resamples), means = new Float64Array(resamples);
  for (let resample = 0, at = 0; resample < resamples; resample++) {
    let sum = 0;
    for (const end = at + n; at < end; at++) sum += values[(draws[at] * n) | 0];
    means[resample] = sum / n;
  }
  return means;
}

function quantile(sorted, share) {
  const place = share * (sorted.length - 1), below = Math.floor(place);
  return sorted[below] + (place - below) * (sorted[Math.ceil(place)] - sorted[below]);
}
