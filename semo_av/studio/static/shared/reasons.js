// Scores and reasons, as bars.
import { chip, clock, h, percent, signed } from "./dom.js";

const SOURCES = { voice_rules: "voice", face_rules: "face", hybrid_rules: "both" };
const MOST_REASONS = 7;

export function meter(label, share, text, colour = "var(--accent)") {
  const bar = h("span.track", h("i", { style: { width: percent(share, 1), background: colour } }));
  return h(".meter", h("span.label", { title: label }, label), bar, h("span.number", text));
}

/** Contributions as bars to the right (for the emotion) and to the left (against it). */
export function reasonBars(reasons, colour) {
  const largest = Math.max(1, ...reasons.map((reason) => Math.abs(reason.contribution)));
  return reasons.map(({ text, source, rule, contribution }) => {
    const width = percent((Math.abs(contribution) / largest) * 0.5, 1);
    const style = contribution < 0 ? { width, right: "50%" } : { width, left: "50%", background: colour };
    return h(
      ".meter.reason",
      { title: rule ? `${text} (rule ${rule})` : text },
      h("span.label", text, SOURCES[source] && h("small", SOURCES[source])),
      h("span.track", h("i", { style })),
      h("span.number", signed(contribution)),
    );
  });
}

const total = (reasons) => reasons.reduce((sum, reason) => sum + reason.contribution, 0);

export function probabilities(scores) {
  const best = Math.max(...Object.values(scores));
  const odds = Object.entries(scores).map(([emotion, score]) => [emotion, Math.exp(score - best)]);
  const sum = odds.reduce((sofar, [, value]) => sofar + value, 0);
  return Object.fromEntries(odds.map(([emotion, value]) => [emotion, value / sum]));
}

/** Why a segment got its emotion. The small contributions share one line, so the lines add up to the score. */
export function explanation(segment, colours) {
  const span = h("span.faint", `${clock(segment.start_s)} – ${clock(segment.end_s)}`);
  if (!segment.emotion) return h(".explanation", h(".verdict", chip(null, colours), span));
  const ranked = segment.reasons.toSorted((a, b) => Math.abs(b.contribution) - Math.abs(a.contribution));
  const rest = ranked.splice(MOST_REASONS);
  ranked.sort((a, b) => b.contribution - a.contribution);
  if (rest.length) ranked.push({ text: `${rest.length} smaller, together`, contribution: total(rest) });
  const confidence = percent(probabilities(segment.scores)[segment.emotion]);
  return h(
    ".explanation",
    h(".verdict", chip(segment.emotion, colours), h("b", confidence), span),
    reasonBars(ranked, colours[segment.emotion]),
    h(".meter.reason.total", h("span.label", `Log score for ${segment.emotion}`), h("span"), h("span.number", signed(total(ranked)))),
  );
}

export const legend = (colours) => h(".legend", Object.keys(colours).map((emotion) => chip(emotion, colours)));
