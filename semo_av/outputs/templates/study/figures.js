// The page's controls, and the figures and numbers that follow from them.

const study = JSON.parse(byId("numbers").textContent);
const MOST_ROWS = 60, MOST_LINES = 2 * study.colours.length, MISSING = 255;
const KINDS = {
  affect: ["Valence and arousal", "score, −1 to 1"],
  share: ["Shares", "share of time"],
  probability: ["Probability of an emotion", "probability"],
  facs: ["FACS action units", "intensity, 0 to 5"],
  unit: ["The rule set's face units", "strength, 0 to 1"],
  present: ["FACS action units, presence", "share of time"],
  rate: ["Episodes", "episodes a minute"],
  cue: ["Voice cues", "SD from baseline"],
};
const measures = new Map(study.measures.map((measure) => [measure.column, measure]));
const groups = new Map(study.groups.map((group) => [group.name, group]));
const summarised = (...kinds) => study.measures.filter(({kind, column}) => kinds.includes(kind) && column in study.values);
const chosen = new Set(firstChoice());
const trials = trialTable(redraw);

function firstChoice() {
  const usual = [["au04", "au06", "au12"], ["unit_su15", "unit_su7", "unit_su20"]].find(([column]) => column in study.values);
  return [...(usual ?? []), ...(usual ? ["pitch_level_rel"] : ["pitch_level_rel", "loudness_rel", "speech_rate_rel"])]
    .filter((column) => column in study.values);
}

/** Observations by level, in the levels' order. A level that has none is left out. */
function split(observations, levels, levelOf) {
  const parts = levels.map((name) => ({name, observations: []}));
  for (const observation of observations) parts[levelOf(observation)].observations.push(observation);
  return parts.filter((part) => part.observations.length);
}

function byCondition(observations) {
  const group = groups.get(byId("by").value);
  return split(observations, group?.levels ?? ["all trials"], ({row}) => group?.codes[row] ?? 0);
}

function showConditions(id, shown, shareAxis = false) {
  const columns = shown.map(({column}) => new Float32Array(decoded(study.values[column]).buffer));
  const observations = trials.counted().map((row) => ({row, person: study.person[row], weight: 1, value: (at) => columns[at][row]}));
  const levels = byCondition(observations).map((level) => ({...level, rows: estimates(level.observations, shown.length, study)}));
  const drawn = levels.slice(0, MOST_ROWS), by = byId("by").value || "group";
  const panels = shown.map(({name, kind, colour}, at) => (
    {name, scale: KINDS[kind][1], colour: colour ?? study.colours[0], rows: drawn.map((level) => level.rows[at])}));
  const each = (cells) => levels.flatMap((level) => level.rows.flatMap((row, at) => (
    cells(row).map((rest) => [level.name, shown[at].column, ...rest]))));
  show(id, shown.length && levels.length && dotChart(id, drawn.map((level) => level.name), panels, shareAxis), levels, drawn, {
    means: () => [[by, "measure", "people", "trials", "mean", "low", "high"], ...each(({points, count, mean, low, high}) => (
      [[points.length, count, mean, low, high]]))],
    people: () => [[by, "measure", by === "person" ? "who" : "person", "trials", "mean"], ...each(({points}) => (
      points.map(({person, count, value}) => [study.people[person], count, value])))],
  });
}

function showCourse() {
  const lock = byId("lock").value, course = lock === "start" ? study.starts : study.markers;
  const measure = measures.get(byId("followed").value), series = course?.series[measure?.column];
  if (!series) return show("time-course", null, [], [], {});
  const bytes = decoded(series.bytes), counted = new Set(trials.counted()), only = lock.match(/^named (.*)/s)?.[1];
  const observations = course.rows.map((row, epoch) => ({
    row, person: study.person[row], name: course.names?.[epoch], weight: course.counts?.[epoch] ?? 1,
    value(point) {
      const code = bytes[epoch * course.points + point];
      return code === MISSING ? NaN : series.low + code * series.step;
    },
  })).filter(({row, name}) => counted.has(row) && (only === undefined || name === only));
  const names = [...new Set(course.names)];
  const levels = lock === "each" ? split(observations, names, ({name}) => names.indexOf(name)) : byCondition(observations);
  const rowsOf = (level) => (level.rows ??= estimates(level.observations, course.points, study));
  const times = Array.from({length: course.points}, (_, point) => course.first_s + (point + 0.5) * course.step_s);
  const drawn = levels.slice(0, MOST_LINES);
  const emotionColour = (name) => measures.get(`p_${name}`)?.colour, named = drawn.every(({name}) => emotionColour(name));
  const lines = drawn.map((level, at) => ({
    name: level.name, rows: rowsOf(level), dashed: !named && at >= study.colours.length,
    colour: named ? emotionColour(level.name) : study.colours[at % study.colours.length],
  }));
  const xName = `Time from ${lock === "start" ? "the trial's start" : only ?? "the marker"} (s)`;
  const yName = `${measure.name} (${KINDS[measure.kind][1]})`;
  show("time-course", lines.length && courseChart("time course", times, course.step_s, lines, xName, yName), levels, drawn, {
    means: () => [
      [lock === "each" ? "marker" : byId("by").value || "group", "measure", "time_s", "people", lock === "start" ? "trials" : "markers", "mean", "low", "high"],
      ...levels.flatMap((level) => rowsOf(level).map(({points, count, mean, low, high}, point) => (
        [level.name, measure.column, times[point], points.length, count, mean, low, high]))),
    ],
  });
}

/** Put a chart in its figure, say what it lacks, and let the figure's buttons save its tables. */
function show(id, svg, levels, drawn, tables) {
  const figure = byId(id), by = byId("by").value.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 60), file = by ? `${id}-by-${by}` : id;
  const few = drawn.some(({rows}) => rows.every(({low}) => Number.isNaN(low)));
  figure.querySelector(".chart").replaceChildren(svg || "There is nothing to draw.");
  figure.querySelector(".limits").textContent = [
    svg && few ? `There is no interval where there are fewer than ${study.fewest} people.` : "",
    drawn.length < levels.length ? `The first ${drawn.length} of ${levels.length} groups are drawn; the CSV has all.` : "",
  ].join(" ");
  for (const button of figure.querySelectorAll("h3 button")) {
    const {table} = button.dataset;
    button.disabled = !svg;
    if (table) button.onclick = () => save(csvText(tables[table]()), "text/csv", `${file}${table === "people" ? "-people" : ""}.csv`);
    else button.dataset.file = `${file}.svg`;
  }
}

/** As in our other tables, what is missing is empty, and text cannot be taken for a formula. */
function csvText(rows) {
  const guarded = (text) => (/^[=+\-@\t\r]/.test(text) && !/^[+-]?\d*[.,]?\d+$/.test(text) ? `'${text}` : text);
  const cell = (value) => (typeof value === "string" ? `"${guarded(value).replaceAll('"', '""')}"` : Number.isNaN(value) ? "" : +value.toFixed(6));
  return rows.map((row) => `${row.map(cell).join(",")}\n`).join("");
}

function showChosen() {
  byId("chosen").replaceChildren(...[...chosen].map((column) => {
    const button = Object.assign(document.createElement("button"), {textContent: `${measures.get(column).name} ×`, title: "Remove"});
    button.onclick = () => { chosen.delete(column); showChosen(); };
    return button;
  }));
  showConditions("units", [...chosen].map((column) => measures.get(column)));
}

function showCounts() {
  const rows = trials.counted(), count = (values) => new Set(rows.map((row) => values[row])).size;
  const [people, counted, leftOut] = [count(study.person), count(study.trial), trials.leftOut()];
  const text = `${counted.toLocaleString("en")} ${counted === 1 ? "trial" : "trials"} of ${people.toLocaleString("en")} ${people === 1 ? "person" : "people"}`;
  for (const span of document.querySelectorAll(".counted")) span.textContent = text + (leftOut ? `, after leaving out ${leftOut}` : "");
  const most = Math.max(0, ...byCondition(rows.map((row) => ({row}))).map(({observations}) => (
    new Set(observations.map(({row}) => study.person[row])).size)));
  byId("intervals").hidden = most < study.fewest;
}

/** A figure at a time, so that the page answers while a large study is resampled. */
async function redraw() {
  const turn = (redraw.turn = Symbol());
  byId("figures").ariaBusy = "true";
  for (const step of [showCounts, () => showConditions("shares", summarised("share"), true),
    () => showConditions("valence-arousal", summarised("affect")), showChosen, showCourse]) {
    await new Promise((resume) => setTimeout(resume));
    if (turn !== redraw.turn) return;
    step();
  }
  byId("figures").ariaBusy = "false";
}

function offer(select, offered) {
  for (const [kind, [label]] of Object.entries(KINDS)) {
    const group = Object.assign(document.createElement("optgroup"), {label});
    group.append(...offered.filter((measure) => measure.kind === kind).map(({name, column}) => new Option(name, column)));
    if (group.children.length) select.append(group);
  }
}

byId("by").append(...study.groups.map(({name}) => new Option(name, name)), new Option("nothing: all trials together", ""));
if (study.groups[0]?.levels.length === 1) byId("by").value = "";
offer(byId("add"), summarised("facs", "present", "unit", "rate", "cue", "probability"));
offer(byId("followed"), study.measures.filter(({column}) => column in (study.starts?.series ?? {})));
if (study.markers) {
  const names = [...new Set(study.markers.names)];
  byId("lock").append(new Option("any marker", "any"), new Option("markers, a line for each name", "each"),
    ...names.map((name) => new Option(`marker: ${name}`, `named ${name}`)));
}
byId("time-course").hidden = !study.starts;
byId("by").onchange = redraw;
byId("lock").onchange = byId("followed").onchange = showCourse;
byId("add").onchange = ({target}) => { chosen.add(target.value); target.value = ""; showChosen(); };
redraw();
