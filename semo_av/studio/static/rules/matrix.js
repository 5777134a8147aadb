// A labelled manifest under the edited rules: the confusion matrix, what was fixed and broken, and the held-out people.
import { fill, h, percent, signed } from "../shared/dom.js";

const MOST_LISTED = 200;

function change(now, before) {
  const points = 100 * (now - before);
  return Math.abs(points) >= 0.05 && h(points > 0 ? "span.good" : "span.bad", signed(points, 1));
}

function figures(before, after) {
  const figure = (name, key) => h(".figure", h("b", percent(after[key], 1)), change(after[key], before[key]), h("small", name));
  return h(".row.figures", figure("unweighted average recall", "uar"), figure("accuracy", "accuracy"));
}

function table(before, after) {
  const { labels, counts } = after;
  const answers = counts.some((row) => row.at(-1)) ? [...labels, "none"] : labels;
  const cell = (row, column) => {
    const [count, more] = [counts[row][column], counts[row][column] - before.counts[row][column]];
    const share = count / counts[row].reduce((a, b) => a + b);
    const style = { background: `rgb(61 85 216 / ${share || 0})`, color: share > 0.55 ? "#fff" : count ? "inherit" : "#b6bdc8" };
    const title = `${labels[row]} taken for ${answers[column]}`;
    return h("td", { style, title }, String(count), more !== 0 && h(more > 0 === (row === column) ? "sup.good" : "sup.bad", signed(more, 0)));
  };
  return h(
    "table",
    h("tr", h("th", "answer →"), answers.map((name) => h("th", { title: name }, name))),
    labels.map((label, row) => h("tr", h("th", label), answers.map((_, column) => cell(row, column)))),
  );
}

export function createMatrix(bench, onOpen, scoreHeldOut) {
  const [body, heldOut] = [h(".stack"), h(".held-out")];
  const who = bench.named ? "people" : "recordings";
  let looks = 0;

  function list(kind, title, trials) {
    const entry = (trial) =>
      h("button", { onclick: () => onOpen(trial.case) }, bench.cases[trial.case], h("small", `${trial.was} → ${trial.predicted}`));
    return h(`.trials.${kind}`, h("h3", `${title} ${trials.length}`), h("", trials.slice(0, MOST_LISTED).map(entry)));
  }

  function show(before, after) {
    const trials = after.trials.map((trial, index) => ({ ...trial, was: before.trials[index].predicted }));
    const moved = trials.filter((trial) => trial.was !== trial.predicted);
    const fixed = list("fixed", "Fixed", moved.filter((trial) => trial.predicted === trial.emotion));
    const broken = list("broken", "Broken", moved.filter((trial) => trial.was === trial.emotion));
    fill(body, figures(before, after), h(".outcome", table(before, after), h(".stack", fixed, broken)));
  }

  /** Their figures go whenever the rules change, so that nobody tunes on them without asking each time. */
  function hideHeldOut() {
    if (!bench.held_out) return fill(heldOut, h("p.faint", "There is only one person, so nobody is held out. These figures are for the data that you tune on."));
    const text = looks
      ? "You have seen the held-out figures. For edits made after that, they are no longer an independent test."
      : `${bench.held_out} of ${bench.people} ${who} are held out. Look when you have finished editing.`;
    fill(heldOut, h(".row", h("p.faint", text), h("button.push", { onclick: reveal }, "Show the held-out result")));
  }

  async function reveal() {
    const [before, after] = await scoreHeldOut();
    const note = ++looks > 1 && h("small", `This is look number ${looks}.`);
    fill(heldOut, h(".row", h("h2", `Held out: ${bench.held_out} ${who}`), note), figures(before, after), table(before, after));
  }

  hideHeldOut();
  const element = h(
    "section.card.matrix",
    h("h2", `The ${bench.people - bench.held_out} ${who} that you tune on`),
    !bench.named && h("p.notice", "Some rows name no person, so one person may be both in sight and held out."),
    bench.failures.length > 0 && h("p.notice", `${bench.failures.length} could not be measured, and count as wrong. The first: ${bench.failures[0]}`),
    bench.cautions.map((text) => h("p.notice", text)),
    body,
    heldOut,
  );
  return { element, show, hideHeldOut };
}
