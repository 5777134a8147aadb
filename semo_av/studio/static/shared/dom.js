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

/** Replaces an element's children. Lists are flattened, and null and false are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

export const card = (title, ...children) => h("section.card", h("h2", title), ...children);
export const field = (label, control) => h("label.field", h("span", label), control);
export const option = (value, text = value) => h("option", { value }, text);
export const optionGroup = (label, options) => options.length > 0 && h("optgroup", { label }, options);
export const link = (page, query) => `#${page}?${new URLSearchParams(query)}`;

export function chip(emotion, colours) {
  return h("span.chip", { style: { "--colour": colours[emotion] ?? "var(--line)" } }, emotion ?? "no evidence");
}

export function toast(text, kind = "note") {
  const element = h(`.toast.${kind}`, { onclick: () => element.remove() }, text);
  document.querySelector("#toasts").append(element);
  setTimeout(() => element.remove(), kind === "error" ? 15000 : 4000);
}

/** Asks before the tab closes, whenever `hasWork()` says that something would be lost. */
export function warnBeforeLeaving(hasWork) {
  window.addEventListener("beforeunload", (event) => hasWork() && event.preventDefault());
}

export const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
export const percent = (share, decimals = 0) => `${(100 * share).toFixed(decimals)}%`;
export const signed = (value, decimals = 2) => (value < 0 ? "−" : "+") + Math.abs(value).toFixed(decimals);

export function clock(seconds, decimals = 1) {
  const rounded = Number(seconds.toFixed(decimals));
  return `${Math.floor(rounded / 60)}:${(rounded % 60).toFixed(decimals).padStart(decimals ? 3 + decimals : 2, "0")}`;
}
