// One trial's stretch of a recording, played once as it appears and again on request.
import { h } from "../shared/dom.js";
import { Player } from "../shared/player.js";

const ENOUGH_S = 0.5;

/** `onHeard()` is called once enough of it has been played, or shown, to judge it. */
export function createClip(item, onHeard) {
  const [player, bar] = [new Player(item), h("progress", { value: 0, ariaLabel: "Position" })];
  const needed_s = Math.min(ENOUGH_S, 0.8 * (item.end_s - item.start_s));
  let [frame, started_ms] = [null, null];

  function follow() {
    frame = requestAnimationFrame(follow);
    if (player.isPreparing) return;
    if (started_ms === null) {
      started_ms = performance.now();
      replay();
    }
    if (player.isPlaying && player.time_s >= item.end_s) player.toggle();
    bar.value = (player.time_s - item.start_s) / (item.end_s - item.start_s) || 0;
    player.draw(item.box, "#fff");
    if (clip.isHeard || !clip.isSettled() || !player.isShowing || player.time_s - item.start_s < needed_s) return;
    clip.isHeard = true;
    onHeard();
  }

  function replay() {
    player.seek(item.start_s);
    if (!player.isPlaying) player.toggle();
  }

  function close() {
    cancelAnimationFrame(frame);
    player.close();
  }

  // The file's name stays out of sight, because it often gives the emotion away.
  const isSettled = () => started_ms !== null && performance.now() - started_ms >= 1000 * ENOUGH_S;
  const clip = { elements: [player.element, bar], isHeard: false, isSettled, replay, close };
  follow();
  return clip;
}
