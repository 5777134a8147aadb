// Building elements. Text is only ever added as text, never as HTML.

/** h("button.primary", { onclick }, "Save"): a tag with classes, optional properties, and children. */
export function h(selector = "div", ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  const { style = {}, ...properties } = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(style)) element.style.setProperty(name, value);
  return fill(Object.assign(element, properties), ...children);
}

// A button that is replaced between the press and the release gets no click, so whatever holds it waits.
const postponed = new Map();
let pressed = null;
window.addEventListener("pointerdown", (event) => (pressed = event.button ? null : event.target.closest("button, a, summary")));
for (const type of ["pointerup", "pointercancel"]) {
  window.addEventListener(type, () => {
    pressed = null;
    setTimeout(() => postponed.forEach((children, element) => pressed || fill(element, children)));
  });
}

/** Replaces an element's children. Lists are flattened, and null and false are left out. */
export function fill(element, ...children) {
  postponed.delete(element);
  if (element !== pressed && element.contains(pressed)) {
    postponed.set(element, children);
    return element;
  }
  element.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

export const card = (title, ...children) => h("section.card", h("h2", title), ...children);
export const field = (label, control) => h("label.field", h("span", label), control);
export const option = (value, text = value) => h("option", { value }, text);
export const optionGroup = (label, options) => options.length > 0 && h("optgroup", { label }, options);
export const link = (page, query) => `#${page}?${new URLSearchParams(query)}`;

export const notice = (text, ...more) => (text ? h("p.notice", text, more) : null);
export const counted = (count, one, several = `${one}s`) => `${count} ${count === 1 ? one : several}`;

/** Offers `names` in a select, and keeps its choice even if that is not among them. */
export function offer(select, names, chosen = select.value || names[0]) {
  fill(select, [...new Set([...names, chosen])].map((name) => option(name))).value = chosen;
  return select;
}

export function chip(emotion, colours) {
  return h("span.chip", { style: { "--colour": colours[emotion] ?? "var(--line)" } }, emotion ?? "no evidence");
}

export function toast(text, kind = "note") {
  for (const earlier of document.querySelectorAll(`#toasts > .${kind}`)) if (earlier.textContent === text) earlier.remove();
  const element = h(`.toast.${kind}`, { onclick: () => element.remove() }, text);
  document.querySelector("#toasts").append(element);
  setTimeout(() => element.remove(), kind === "error" ? 15000 : 4000);
}

/** Asks before the tab closes, whenever `hasWork()` says that something would be lost. */
export function warnBeforeLeaving(hasWork) {
  window.addEventListener("beforeunload", (event) => hasWork() && event.preventDefault());
}

export const isTyping = (event) => event.target.matches("input:not([type=range], [type=checkbox]), textarea");
export const span = ({ start_s, end_s }) => `${clock(start_s)} – ${clock(end_s)}`;
export const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
export const percent = (share, decimals = 0) => `${(100 * share).toFixed(decimals)}%`;

export function signed(value, decimals = 2) {
  const size = Math.abs(value).toFixed(decimals);
  return Number(size) ? (value < 0 ? "−" : "+") + size : size;
}

export function clock(seconds, decimals = 1) {
  const rounded = Number(seconds.toFixed(decimals));
  return `${Math.floor(rounded / 60)}:${(rounded % 60).toFixed(decimals).padStart(decimals ? 3 + decimals : 2, "0")}`;
}
