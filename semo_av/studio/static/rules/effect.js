// One recording's timeline under the saved rules and under the edited ones.
import { fill, h, percent } from "../shared/dom.js";
import { rowAt, scoreLane, segmentLane } from "../shared/lanes.js";
import { explanation, legend } from "../shared/reasons.js";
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

export function createEffect(onPick) {
  const timeline = new Timeline(onPick);
  const [title, change, why, key] = [h("h2"), h("span.change.push"), h(), h()];

  function show(name, before, after, at_s) {
    const changed = differences(before.segments, after.segments);
    const changed_s = changed.reduce((sum, one) => sum + one.end_s - one.start_s, 0);
    title.textContent = name;
    change.textContent = changed.length ? `${percent(changed_s / (after.end_s - after.start_s), 1)} of the time changed` : "No change";
    const lanes = [
      segmentLane("Saved", before.segments, before.colours, { height: 28 }),
      segmentLane("Edited", after.segments, after.colours, { chosen: after.chosen }),
      { ...segmentLane("changed", changed, after.colours, { height: 16 }), minor: true },
      scoreLane("Scores", after.frames, after.colours, 72),
    ];
    timeline.show(lanes, after.start_s, after.end_s);
    timeline.setTime(at_s);
    fill(key, legend(after.colours));
    fill(why, after.chosen ? explanation(after.chosen, after.colours) : h("p.faint", "Click a segment to see why it got its emotion."));
  }

  return { element: h("section.card.effect", h(".row", title, change, timeline.zoomButtons), timeline.element, key, why), show };
}
