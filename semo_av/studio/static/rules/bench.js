// The right half of the page: what the rules are tried on, and what an edit does there.
import { job, newestOnly, post } from "../shared/api.js";
import { fill, h, notice, option } from "../shared/dom.js";
import { createEffect } from "./effect.js";
import { createMaterial } from "./material.js";
import { createMatrix } from "./matrix.js";

const EMPTY = "Choose a recording to see each edit change its timeline, or a labelled manifest to see the confusion matrix too.";

/**
 * `onChecked(edited, saved)` gets the server's readings of the draft's texts. `onChosen()` follows each choice here.
 * `openRules(name)` opens the set that a result was made with.
 */
export function createBench(onChecked, onChosen, openRules) {
  const material = createMaterial(load);
  const cases = h("select", { ariaLabel: "Person and trial", hidden: true, onchange: () => look(Number(cases.value)) });
  const body = h(".stack", h("section.card.empty", h("p.faint", EMPTY)));
  const effect = createEffect((time_s) => look(view.case, time_s));
  let [draft, bench, matrix, view, loading, wanted] = [null, null, null, {}, null, null];
  // What the saved rules give, asked for once: by case for timelines, and by name for matrices.
  let saved = new Map();

  function ask(path, texts, form) {
    return post(`rules/${path}`, { rules: draft.rules, texts, bench: bench?.bench, ...form });
  }

  /** The answers for the saved text and for the edited one. Saved text with mistakes gives way to the first good edit. */
  async function both(path, key, form) {
    const [known, texts] = [saved, { ...draft.texts }];
    const [isEdited, after] = [draft.isEdited(), await ask(path, texts, form)];
    if (!known.has(key) && !after.mistakes?.length) {
      const before = isEdited ? await ask(path, draft.saved, form).catch(() => after) : after;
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
    onChecked(after, before);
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
    const isOther = index !== view.case;
    view = { case: index, at_s };
    cases.value = index;
    if (isOther) onChosen();
    return refresh();
  }

  async function open(index) {
    await look(index);
    effect.element.scrollIntoView({ block: "nearest" });
  }

  async function load(choices, { withItsRules = false } = {}) {
    const bar = h("progress");
    loading?.abort();
    [bench, matrix, view, saved, loading, wanted] = [null, null, {}, new Map(), new AbortController(), choices];
    material.set(choices);
    cases.hidden = true;
    const waiting = h("section.card.empty", h("p.faint", `Measuring ${choices.path}`), bar);
    fill(body, waiting);
    onChosen();
    const loaded = await job("rules/bench", choices, (share) => (bar.value = share), loading.signal).catch((error) => void fill(waiting, notice(error.message)));
    if (loaded?.rules && withItsRules) await openRules(loaded.rules);
    if (!loaded || choices !== wanted) return;
    bench = loaded;
    material.set({ model: bench.model, prior: bench.prior });
    matrix = bench.groups ? createMatrix(bench, open, () => post("rules/look", { ...draft.files, bench: bench.bench })) : null;
    const titles = Object.entries(bench.cases);
    fill(cases, titles.map(([index, title]) => option(index, title))).hidden = titles.length < 2;
    fill(body, bench.notes.map((text) => notice(text)), matrix?.element, effect.element);
    await look(choices.track in bench.cases ? choices.track : Number(titles[0]?.[0]));
  }

  /** `asked` is what another page sent here, and `last` what was chosen when the page was last open. */
  function offer(library, asked, last) {
    material.setLibrary(library);
    if (asked || (last && !wanted)) return load(asked ?? last, { withItsRules: Boolean(asked) });
  }

  function setDraft(next) {
    [draft, saved] = [next, new Map()];
    return edited();
  }

  function edited() {
    matrix?.hideHeldOut();
    return refresh();
  }

  const chosen = () => (bench ? { ...material.chosen(), track: view.case } : wanted);
  const choices = h(".stack.choices", h(".row", h("h2", "Try it on"), material.path, cases), material.settings);
  return { choices, element: body, offer, chosen, setDraft, edited };
}
