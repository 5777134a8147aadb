// Verdicts, scores and reasons, as bars.
import { chip, h, percent, signed, span } from "./dom.js";

const SOURCES = { voice_rules: "voice", face_rules: "face", hybrid_rules: "both" };
const MOST_REASONS = 7;
const ALWAYS_SHOWN = 3;
const WORTH_NAMING = 0.05;
const STARTING = "the rules' starting scores";
const UNCERTAIN = "It is a close call, or rests on weak evidence or on the prior alone.";
let isRestOpen = false;

export function meter(label, share, text, colour = "var(--accent)") {
  const bar = h("span.track", h("i", { style: { width: percent(share, 1), background: colour } }));
  return h(".meter", h("span.label", { title: label }, label), bar, h("span.number", text));
}

const total = (reasons) => reasons.reduce((sum, reason) => sum + reason.contribution, 0);
const distinct = (values) => [...new Set(values.filter(Boolean))].join(", ");

/** One line for each sign, however many rules count it, and one for all the starting scores. */
function lines(reasons) {
  const signs = Map.groupBy(reasons, ({ text }) => (text.startsWith("starting score") ? STARTING : text));
  return [...signs].map(([text, same]) => ({
    text,
    sources: text === STARTING ? "" : distinct(same.map(({ source }) => SOURCES[source] ?? source?.replaceAll("_", " ")).filter((name) => !text.includes(name))),
    rules: distinct(same.map(({ rule }) => rule)),
    contribution: total(same),
  }));
}

/** Draws a line's contribution to the right (for the emotion) or to the left (against it), to the scale of `all`. */
function barMaker(all, colour) {
  const largest = Math.max(1, ...all.map((line) => Math.abs(line.contribution)));
  return ({ text, sources, rules, contribution }) => {
    const width = percent((Math.abs(contribution) / largest) * 0.5, 1);
    const style = contribution < 0 ? { width, right: "50%" } : { width, left: "50%", background: colour };
    return h(
      ".meter.reason",
      { title: rules ? `${text} (rule ${rules})` : text },
      h("span.label", text, sources && h("small", sources)),
      h("span.track", h("i", { style })),
      h("span.number", signed(contribution)),
    );
  };
}

export function reasonBars(reasons, colour) {
  const all = lines(reasons);
  return all.map(barMaker(all, colour));
}

export const uncertain = ({ certain }) => certain === false && h("span.uncertain", { title: UNCERTAIN }, "uncertain");

/** An emotion with its probability and, where it is so, the word "uncertain". */
export function verdict(judged, colours) {
  return [chip(judged.emotion, colours), judged.emotion && [h("b", percent(judged.confidence)), uncertain(judged)]];
}

/** Why a span got its emotion. The lines add up to its score, and the small ones share a line that opens. */
export function explanation(judged, colours, where = span(judged)) {
  const heading = h(".verdict", verdict(judged, colours), h("span.faint", where));
  if (!judged.emotion) return h(".explanation", heading);
  const all = lines(judged.reasons).sort((a, b) => b.contribution - a.contribution);
  // Those that speak most for the emotion are the ones that the tables name.
  const strongest = all.filter(({ text, rules, contribution }) => text !== STARTING && rules !== "prior" && contribution >= WORTH_NAMING).slice(0, ALWAYS_SHOWN);
  const bySize = all.toSorted((a, b) => Math.abs(b.contribution) - Math.abs(a.contribution));
  const ranked = [...new Set([...strongest, ...bySize])];
  const room = all.length > MOST_REASONS + 1 ? MOST_REASONS : all.length;
  const { shown = [], rest } = Object.groupBy(all, (line) => (ranked.indexOf(line) < room ? "shown" : "rest"));
  const together = rest ? [{ text: `${rest.length} smaller, together`, contribution: total(rest) }] : [];
  const bar = barMaker([...all, ...together], colours[judged.emotion]);
  const ontoggle = ({ target }) => (isRestOpen = target.open);
  return h(
    ".explanation",
    heading,
    shown.map(bar),
    rest && h("details", { open: isRestOpen, ontoggle }, h("summary", together.map(bar)), rest.map(bar)),
    h(".meter.reason.total", h("span.label", `Log score for ${judged.emotion}`), h("span"), h("span.number", signed(total(all)))),
  );
}

export const legend = (colours) => h(".legend", Object.keys(colours).map((emotion) => chip(emotion, colours)));
