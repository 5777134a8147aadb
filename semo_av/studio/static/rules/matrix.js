// A labelled manifest under the edited rules: the confusion matrix, what was fixed and broken, and the held-out people.
import { counted, fill, h, notice, percent, signed } from "../shared/dom.js";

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

/** `look()` counts a look at the held-out people, and gives their figures. */
export function createMatrix(bench, onOpen, look) {
  const [body, heldOut] = [h(".stack"), h(".held-out")];
  const { in_sight, held_out } = bench.groups;
  const who = (group) => (bench.named ? counted(group.names.length, "person", "people") : counted(group.names.length, "recording"));
  const names = (group) => h("p.names", group.names.slice(0, MOST_LISTED).join(", "), group.names.length > MOST_LISTED && ", …");
  let [looks, cautions, edition] = [bench.looks, h(".stack"), 0];

  function list(kind, title, trials) {
    const entry = (trial) =>
      h("button", { onclick: () => onOpen(trial.case) }, h("span", bench.cases[trial.case]), h("small", `${trial.was} → ${trial.predicted}`));
    const more = trials.length > MOST_LISTED && h("small", `and ${trials.length - MOST_LISTED} more`);
    return h(`.trials.${kind}`, h("h3", `${title} ${trials.length}`), h("", trials.slice(0, MOST_LISTED).map(entry), more));
  }

  function show(before, after) {
    const trials = after.trials.map((trial, index) => ({ ...trial, was: before.trials[index].predicted }));
    const moved = trials.filter((trial) => trial.was !== trial.predicted);
    const fixed = list("fixed", "Fixed", moved.filter((trial) => trial.predicted === trial.emotion));
    const broken = list("broken", "Broken", moved.filter((trial) => trial.was === trial.emotion));
    fill(cautions, after.cautions.map((text) => notice(text))).hidden = !after.cautions.length;
    fill(body, figures(before, after), table(before, after), h(".columns", fixed, broken));
  }

  /** Their figures go whenever the rules change, so that nobody tunes on them without asking each time. */
  function hideHeldOut() {
    edition++;
    if (!held_out.names.length) return fill(heldOut, h("p.faint", "Nobody is held out, as there is no other person yet. These figures are for the data that you tune on."));
    const text = looks
      ? `You have seen their figures ${looks === 1 ? "once" : `${looks} times`}. For edits made after the first look, they are no longer an independent test.`
      : "Look when you have finished editing.";
    const button = h("button.push", { onclick: reveal }, "Show the held-out result");
    fill(heldOut, h("h2", `Held out: ${who(held_out)}`), names(held_out), h(".row", h("p.faint", text), button));
  }

  async function reveal({ currentTarget: button }) {
    const asked = edition;
    button.disabled = true;
    const { before, after, looks: count } = await look().finally(() => (button.disabled = false));
    looks = count;
    if (asked !== edition) return hideHeldOut();
    const title = h(".row", h("h2", `Held out: ${who(held_out)}`), h("small", `This is look number ${looks}.`));
    fill(heldOut, title, names(held_out), after.cautions.map((text) => notice(text)), figures(before, after), table(before, after));
  }

  hideHeldOut();
  const element = h(
    "section.card.matrix",
    h("h2", `You tune on ${who(in_sight)}`),
    names(in_sight),
    notice(!bench.named && "Some rows name no person, so one person may be both in sight and held out."),
    notice(bench.failures.length > 0 && `${bench.failures.length} could not be measured, and count as wrong. The first: ${bench.failures[0]}`),
    cautions,
    body,
    heldOut,
  );
  return { element, show, hideHeldOut };
}
