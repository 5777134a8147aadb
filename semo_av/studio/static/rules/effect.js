// One recording's timeline under the saved rules and under the edited ones.
import { chip, fill, h, percent } from "../shared/dom.js";
import { rowAt, scoreLane, segmentLane } from "../shared/lanes.js";
import { explanation, legend, verdict } from "../shared/reasons.js";
import { Timeline } from "../shared/timeline.js";

/** The stretches in which two lists of segments disagree, each with the second's emotion. */
function differences(before, after) {
  const reader = (segments) => {
    const starts_s = segments.map((segment) => segment.start_s);
    return (time_s) => {
      const segment = segments[rowAt(starts_s, time_s)];
      return time_s < segment?.end_s ? segment.emotion : null;
    };
  };
  const [was, is] = [reader(before), reader(after)];
  const cuts_s = [...new Set([...before, ...after].flatMap((one) => [one.start_s, one.end_s]))].sort((a, b) => a - b);
  return cuts_s
    .slice(1)
    .map((end_s, index) => ({ start_s: cuts_s[index], end_s, emotion: is(cuts_s[index]) }))
    .filter(({ start_s, emotion }) => was(start_s) !== emotion);
}

/** The verdicts on the whole trial, beside its label. An edit can change these and leave every segment as it was. */
function verdicts(before, after) {
  const part = (name, ...content) => h("span.part", h("span.faint", name), content);
  const judged = (name, { verdict: whole, colours }) => {
    const mark = after.label && (whole.emotion === after.label ? h("span.good", "right") : h("span.bad", "wrong"));
    return part(name, verdict(whole, colours), mark);
  };
  return [after.label && part("Label", chip(after.label, after.colours)), judged("Saved", before), judged("Edited", after)];
}

export function createEffect(onPick) {
  const timeline = new Timeline(onPick);
  const [title, change, whole, why, key] = [h("h2"), h("span.change.push"), h(".row.verdicts"), h(), h()];

  function show(name, before, after, at_s) {
    const changed = differences(before.segments, after.segments);
    const changed_s = changed.reduce((sum, one) => sum + one.end_s - one.start_s, 0);
    title.textContent = name;
    const changes = [
      before.verdict.emotion !== after.verdict.emotion && "the verdict",
      changed.length > 0 && `${percent(changed_s / (after.end_s - after.start_s), 1)} of the time`,
    ].filter(Boolean);
    change.textContent = changes.length ? `Changed: ${changes.join(" and ")}` : "No change";
    fill(whole, verdicts(before, after));
    const lanes = [
      segmentLane("Saved", before.segments, before.colours, { height: 28 }),
      segmentLane("Edited", after.segments, after.colours, { chosen: after.chosen }),
      { ...segmentLane("changed", changed, after.colours, { height: 16 }), minor: true },
      scoreLane("Scores", after.frames, after.colours, 72),
    ];
    timeline.show(lanes, after.start_s, after.end_s);
    timeline.setTime(at_s);
    fill(key, legend(after.colours));
    const hint = h("p.faint", "Click a segment to see why it got its emotion.");
    fill(why, after.chosen ? explanation(after.chosen, after.colours) : [explanation(after.verdict, after.colours, "as a whole"), hint]);
  }

  return { element: h("section.card.effect", h(".row", title, change, timeline.zoomButtons), whole, timeline.element, key, why), show };
}
