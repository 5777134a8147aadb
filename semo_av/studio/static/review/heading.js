// What stands above a result: whose it is, how it came out as a whole, and how it was made.
import { reportAddress } from "../shared/api.js";
import { chip, h, link, option, percent } from "../shared/dom.js";
import { verdict } from "../shared/reasons.js";

const LEAST_SHARE = 0.005;

/** A long recording has no one emotion, so it is summed up by the shares of its time. */
export function overall({ verdict: whole, shares, uncertain_share }, colours, most = Infinity) {
  if (!shares) return h(".row.overall", verdict(whole, colours));
  const share = ([emotion, part]) => h("span", chip(emotion, colours), " ", h("b", percent(part)));
  const shown = Object.entries(shares).filter(([, part]) => part >= LEAST_SHARE).slice(0, most);
  const doubt = uncertain_share >= LEAST_SHARE && ` (${percent(uncertain_share)} uncertain)`;
  return h(".row.overall", shown.map(share), h("span.faint", "of the time", doubt));
}

export function heading({ results, track }, data) {
  const tracks = h("select", { ariaLabel: "Person and trial" }, data.tracks.map((name, index) => option(index, name)));
  tracks.value = track;
  tracks.onchange = () => (location.hash = link("review", { results, track: tracks.value }));
  const report = (path, text) => path && h("a.button", { href: reportAddress(path), target: "_blank" }, text);
  const baselines = Object.entries(data.baseline).filter(([, kind]) => kind);
  const made = [...baselines.map(([modality, kind]) => `${modality} baseline: ${kind}`), data.neutral, data.prior && `prior: ${data.prior}`];
  return [
    h(
      ".row",
      h("a", { href: "#review" }, "Results"),
      h("span.faint", "/"),
      h("h1", data.title),
      data.tracks.length > 1 ? tracks : h("span.faint", data.tracks[0]),
      h(".row.push", report(data.report, "Report"), report(data.study_report, "Study report"), h("a.button", { href: link("rules", { on: results, track }) }, "Try rules on this")),
    ),
    h(".row.whole", h("h2", "As a whole"), overall(data, data.colours), data.label && h("span", h("span.faint", "Label "), chip(data.label, data.colours)), h("span.faint.push", made.filter(Boolean).join(" · "))),
  ];
}
