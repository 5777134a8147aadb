// The Rules page: a rule set on the left, and what it does on the right. The studio stores each edit and each choice.
import { inTurn, newestOnly, post } from "../shared/api.js";
import { counted, fill, h, notice, offer, toast, warnBeforeLeaving } from "../shared/dom.js";
import { createBench } from "./bench.js";
import { Draft } from "./draft.js";
import { createSource } from "./source.js";

const LOOK_AT_DISK_MS = 2000;

export function createPage(root) {
  let [draft, timer, sets] = [null, null, []];
  const source = createSource(edited);
  const bench = createBench(source.checked, remember, (rules) => rules !== draft.rules && open(rules));
  const choice = h("select", { ariaLabel: "Rule set", onchange: () => open(choice.value) });
  const revert = h("button.push", { onclick: () => revertFiles(Object.keys(draft.texts)), title: "Ctrl+Z brings the edits back" }, "Revert");
  const saveCopy = h("button", { onclick: () => naming.showModal() }, "Save a copy…");
  const saveOver = h("button.primary", { onclick: () => save() }, "Save");
  const [naming, notices, queue] = [nameDialog(save), h(".stack"), inTurn()];

  const left = h(".stack", h(".row", h("h2", "Rule set"), choice, revert, saveCopy, saveOver), notices, source.element);
  const right = h(".stack", bench.choices, bench.element);
  fill(root, h(".columns", left, right), naming);
  warnBeforeLeaving(() => draft && draft.kept !== draft.edition);
  window.addEventListener("keydown", (event) => {
    if (root.hidden || naming.open || !(event.ctrlKey || event.metaKey) || event.altKey) return;
    const save = () => (saveOver.hidden ? saveCopy : saveOver).click();
    const history = !event.target.matches("input[type=text], input[type=search]") && { z: event.shiftKey ? source.redo : source.undo, y: source.redo };
    const act = { s: save, ...history }[event.key.toLowerCase()];
    if (act) event.preventDefault();
    act?.();
  });

  function drawButtons() {
    revert.disabled = saveOver.disabled = !draft.isEdited();
    saveOver.hidden = draft.shipped || draft.gone;
    saveCopy.classList.toggle("primary", saveOver.hidden);
  }

  function drawNotices() {
    const conflict = (file) =>
      notice(
        `${file} has changed on disk since your edits began.`,
        h("button.small", { onclick: () => revertFiles([file]) }, "Take that version"),
        h("button.small", { onclick: () => overrule(file) }, "Keep mine"),
      );
    const lost = Object.keys(draft.texts).filter((file) => !(file in draft.saved));
    const gone = draft.gone ? "This set is no longer on disk. Save a copy to keep it." : lost.length > 0 && `${lost.join(", ")} is no longer on disk. Saving writes it again.`;
    fill(notices, notice(gone), Object.keys(draft.conflicts).map(conflict)).hidden = !notices.hasChildNodes();
  }

  function show(next) {
    draft = next;
    offer(choice, sets, draft.rules);
    source.setDraft(draft);
    drawButtons();
    drawNotices();
    return bench.setDraft(draft);
  }

  function edited() {
    drawButtons();
    keep();
    return bench.edited();
  }

  /** Stores the edits if there are new ones, and takes what has changed on disk or in another tab. */
  async function exchange() {
    const [asked, { edition, kept, rules }] = [draft, draft];
    const answer = await (kept === edition ? post("rules/open", { rules }) : post("rules/keep", draft.files));
    asked.kept = edition;
    if (asked !== draft || edition !== draft.edition) return;
    if (Object.keys(answer).every((key) => JSON.stringify(answer[key]) === JSON.stringify(draft[key]))) return;
    draft.adopt(answer);
    show(draft);
  }

  const keep = newestOnly(() => queue(exchange));

  function watch() {
    clearInterval(timer);
    // A studio that has stopped is reported at the next edit, not every few seconds.
    timer = setInterval(() => document.hidden || keep().catch(() => {}), LOOK_AT_DISK_MS);
  }

  function revertFiles(files) {
    for (const file of files.filter((name) => draft.isEdited(name))) {
      if (file in draft.saved) draft.type(file, draft.saved[file]);
      else if (confirm(`${file} is not on disk. Discard it?`)) delete draft.texts[file];
    }
    draft.edition++;
    source.setDraft(draft);
    return edited();
  }

  function overrule(file) {
    draft.saved = { ...draft.saved, [file]: draft.conflicts[file] };
    draft.edition++;
    return edited();
  }

  function remember() {
    return draft && post("rules/choose", { rules: draft.rules, material: bench.chosen() });
  }

  async function open(rules) {
    choice.value = draft?.rules;
    if (draft && draft.kept !== draft.edition) await queue(exchange);
    await show(new Draft(await queue(() => post("rules/open", { rules }))));
    await remember();
  }

  function save(copy_name = null) {
    return queue(async () => {
      const { edition, mistakes } = draft;
      const saved = await post("rules/save", { ...draft.files, copy_name });
      toast(mistakes.length ? `Saved, with ${counted(mistakes.length, "mistake")} to mend before it can be used.` : `Saved. To use it: --rules ${saved.rules}`);
      if (draft.edition === edition) draft.adopt(saved);
      else Object.assign(draft, saved, { texts: draft.texts });
      show(draft);
      await remember();
    });
  }

  async function showPage(params) {
    const [library, last] = await Promise.all([post("library"), post("rules/last")]);
    sets = [...library.rules, ...last.drafted];
    if (draft) offer(choice, sets);
    else await open(last.rules).catch((error) => (toast(error.message, "error"), open("default")));
    // Once it is taken up, the request leaves the address, where a reload would put it in the place of a later choice.
    if (params.has("on") && !root.hidden) history.replaceState(null, "", "#rules");
    if (!root.hidden) watch();
    await bench.offer(library, params.has("on") ? { path: params.get("on"), track: Number(params.get("track")) } : null, last.material);
  }

  return { show: showPage, hide: () => clearInterval(timer) };
}

function nameDialog(save) {
  const name = h("input", { type: "text", value: "my-rules", required: true, ariaLabel: "Name" });
  const problem = h("p.bad");
  const onsubmit = (event) => {
    event.preventDefault();
    problem.textContent = "";
    save(name.value).then(() => dialog.close(), (error) => (problem.textContent = error.message));
  };
  const cancel = h("button.push", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const help = h("p.faint", "The copy is a new folder of YAML files, with all their comments.");
  const dialog = h("dialog", h("form.stack", { onsubmit }, h("h1", "Save a copy"), help, name, problem, h(".row", cancel, h("button.primary", "Save the copy"))));
  return dialog;
}
