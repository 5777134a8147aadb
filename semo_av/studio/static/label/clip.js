// One trial's stretch of a recording, played once as it appears and again on request.
import { Player } from "../review/player.js";
import { h } from "../shared/dom.js";

export function createClip(item) {
  const [player, bar] = [new Player(item), h("progress", { value: 0, ariaLabel: "Position" })];
  let frame = null;

  function follow() {
    if (player.isPlaying && player.time_s >= item.end_s) player.toggle();
    bar.value = (player.time_s - item.start_s) / (item.end_s - item.start_s) || 0;
    player.draw(item.box, "#fff");
    frame = requestAnimationFrame(follow);
  }

  function replay() {
    player.seek(item.start_s);
    if (!player.isPlaying) player.toggle();
  }

  function close() {
    cancelAnimationFrame(frame);
    player.close();
  }

  replay();
  follow();
  // The file's name stays out of sight, because it often gives the emotion away.
  return { elements: [player.element, bar, item.channel && h("p.notice", `Judge the voice on channel ${item.channel}.`)], replay, close };
}
