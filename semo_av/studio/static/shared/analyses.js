// Analyses run in the studio, not in the page. Their progress and their outcome show on every page, also after a reload.
import { newestOnly, post } from "./api.js";
import { fill, h, link } from "./dom.js";

const EVERY_MS = 400;
let [runs, timer] = [[], null];

/** Sends "change" whenever an analysis starts or ends, with those that have just ended as its detail. */
export const analyses = new EventTarget();
export const isRunning = (path) => runs.some((run) => run.path === path && !run.ended);

/** Stops an analysis, or clears away one that has ended. */
export async function dismiss(path) {
  await post("review/dismiss", { path });
  await watchAnalyses();
}

function box({ path, ended, share, results, error }) {
  const close = h("button.small", { onclick: () => dismiss(path) }, ended ? "Close" : "Cancel");
  const open = results && h("a.button", { href: link("review", { results }), onclick: () => void dismiss(path) }, "Open");
  const text = error ?? (ended ? `${path} is analysed.` : share === null ? `${path} is waiting its turn.` : `Analysing ${path}`);
  return h(`.toast.analysis${error ? ".error" : ""}`, h(".row", text, h(".buttons.push", open, close)), !ended && h("progress", share ? { value: share } : {}));
}

export const watchAnalyses = newestOnly(async () => {
  clearTimeout(timer);
  const running = () => runs.filter((run) => !run.ended).map((run) => run.path);
  const before = running();
  try {
    runs = await post("review/analyses");
  } catch (error) {
    runs = runs.map((run) => (run.ended ? run : { ...run, ended: true, error: `${run.path}: ${error.message}` }));
  }
  fill(document.querySelector("#analyses"), runs.map(box));
  if (running().length) timer = setTimeout(watchAnalyses, EVERY_MS);
  if (String(before) === String(running())) return;
  analyses.dispatchEvent(new CustomEvent("change", { detail: runs.filter((run) => run.ended && before.includes(run.path)) }));
});

/** Starts an analysis by one of the Review page's routes. `onDone(results)` is called if it ends well. */
export async function startAnalysis(route, form, onDone) {
  const { path } = await post(`review/${route}`, form);
  runs = [...runs.filter((run) => run.path !== path), { path }];
  const onChange = ({ detail }) => {
    if (isRunning(path)) return;
    analyses.removeEventListener("change", onChange);
    const { results } = detail.find((run) => run.path === path) ?? {};
    if (results) onDone(results, () => dismiss(path));
  };
  analyses.dispatchEvent(new CustomEvent("change", { detail: [] }));
  analyses.addEventListener("change", onChange);
  await watchAnalyses();
}
