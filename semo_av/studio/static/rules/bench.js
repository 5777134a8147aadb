// The right half of the page: what the rules are tried on, and what an edit does there.
import { job, newestOnly, post } from "../shared/api.js";
import { fill, h, option, optionGroup } from "../shared/dom.js";
import { createEffect } from "./effect.js";
import { createMatrix } from "./matrix.js";

const EMPTY = "Choose a recording to see each edit change its timeline, or a labelled manifest to see the confusion matrix too.";

/** `onChecked(answer)` gets the server's reading of the draft's current text. */
export function createBench(onChecked) {
  const choice = h("select", { ariaLabel: "What to try the rules on", onchange: load });
  const baselines = [option("single", "Baseline per recording"), option("adapted", "Baseline per person")];
  const baseline = h("select", { ariaLabel: "Baseline", hidden: true, onchange: load }, baselines);
  const root = h("input", { type: "text", placeholder: "--root", title: "The folder that the manifest's paths start from", size: 8, hidden: true, onchange: load });
  const faces = h("select", { ariaLabel: "Face", hidden: true, onchange: () => look(Number(faces.value)) });
  const body = h(".stack", h("section.card.empty", h("p.faint", EMPTY)));
  const effect = createEffect((time_s) => look(view.case, time_s));
  let [draft, bench, matrix, view, manifests] = [null, null, null, {}, []];
  // What the saved rules give, asked for once: by case for timelines, and by name for matrices.
  let saved = new Map();

  function ask(path, texts, form) {
    return post(`rules/${path}`, { rules: draft.rules, texts, bench: bench?.bench, ...form });
  }

  /** The answers for the saved text and for the edited one. Saved text with mistakes gives way to the first good edit. */
  async function both(path, key, form) {
    const [known, texts] = [saved, { ...draft.texts }];
    const after = await ask(path, texts, form);
    if (!known.has(key) && !after.mistakes?.length) {
      const before = draft.isEdited() ? await ask(path, draft.saved, form).catch(() => after) : after;
      known.set(key, before.mistakes?.length ? after : before);
    }
    return [known.get(key), after];
  }

  const refresh = newestOnly(async () => {
    const [edition, asked] = [draft.edition, [draft, bench, view]];
    const [before, after] = await both("try", view.case, view);
    if ([draft, bench, view].some((part, index) => part !== asked[index])) return;
    if (after.timeline) effect.show(bench.cases[view.case], before.timeline, after.timeline, view.at_s);
    if (edition !== draft.edition) return;
    onChecked(after);
    body.classList.toggle("stale", after.mistakes.length > 0);
    if (matrix && !after.mistakes.length) rescore();
  });

  const rescore = newestOnly(async () => {
    const [shown, edition] = [matrix, draft.edition];
    // Text that was typed meanwhile may be wrong, and its own check reports that.
    const answers = await both("score", "in sight").catch((error) => (edition === draft.edition && !draft.mistakes.length ? Promise.reject(error) : null));
    if (answers) shown?.show(...answers);
  });

  function look(index, at_s = null) {
    view = { case: index, at_s };
    return refresh();
  }

  async function load() {
    const [bar, path] = [h("progress"), choice.value];
    [bench, matrix, view, saved] = [null, null, {}, new Map()];
    baseline.hidden = root.hidden = !manifests.includes(path);
    faces.hidden = true;
    const waiting = h("section.card.empty", h("p.faint", `Measuring ${path}`), bar);
    fill(body, waiting);
    const loaded = await job("rules/bench", { path, root: root.value, baseline: baseline.value }, (share) => (bar.value = share)).catch((error) => {
      fill(waiting, h("p.notice", error.message));
    });
    if (!loaded || !waiting.isConnected) return;
    bench = loaded;
    matrix = "people" in bench ? createMatrix(bench, look, () => both("score", "held out", { held_out: true })) : null;
    const cases = Object.entries(bench.cases);
    fill(faces, cases.map(([index, name]) => option(index, name))).hidden = cases.length < 2 || Boolean(matrix);
    fill(body, matrix?.element, effect.element);
    await look(Number(cases[0]?.[0]));
  }

  function offer(library, wanted) {
    const chosen = wanted ?? choice.value;
    const group = (label, names) => optionGroup(label, names.slice(0, 500).map((name) => option(name)));
    const groups = [group("Labelled manifests", library.manifests), group("Results", library.results), group("Recordings", library.recordings)];
    const isNew = wanted && wanted !== choice.value;
    manifests = library.manifests;
    fill(choice, h("option", { value: "", disabled: true }, "Choose…"), groups);
    if (![...choice.options].some((one) => one.value === chosen)) choice.append(option(chosen));
    choice.value = chosen;
    if (isNew) return load();
  }

  function setDraft(next) {
    [draft, saved] = [next, new Map()];
    return edited();
  }

  function edited() {
    matrix?.hideHeldOut();
    return refresh();
  }

  return { choices: [choice, baseline, root, faces], element: body, offer, setDraft, edited };
}
