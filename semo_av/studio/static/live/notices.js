// What the researcher must know while a session runs. None of it is a score, so blind mode shows it too.
import { h, notice } from "../shared/dom.js";

/** `set(topic, text, action)` shows a topic's notice, or takes it away where there is no text. */
export function createNotices(element) {
  const shown = new Map();
  return function set(topic, text, action) {
    // A notice that stays is left alone, so that its button is never rebuilt under the pointer.
    if ((shown.get(topic)?.text ?? "") === (text || "")) return;
    shown.get(topic)?.element.remove();
    shown.delete(topic);
    if (!text) return;
    const button = action && h("button.small", { onclick: action.onclick }, action.label);
    shown.set(topic, { text, element: element.appendChild(notice(text, " ", button)) });
  };
}
