// The Rules page: a rule set on the left, and what it does on the right.
import { post } from "../shared/api.js";
import { fill, h, option, toast, warnBeforeLeaving } from "../shared/dom.js";
import { createBench } from "./bench.js";
import { Draft } from "./draft.js";
import { createSource } from "./source.js";

export function createPage(root) {
  let draft = null;
  const source = createSource(() => {
    drawButtons();
    return bench.edited();
  });
  const bench = createBench(source.checked);
  const choice = h("select", { ariaLabel: "Rule set", onchange: () => open(choice.value) });
  const revert = h("button.push", { onclick: () => open(draft.rules) }, "Revert");
  const saveCopy = h("button", { onclick: () => naming.showModal() }, "Save a copy…");
  const saveOver = h("button.primary", { onclick: () => save() }, "Save");
  const naming = nameDialog(save);

  const left = h(".stack", h(".row", h("h2", "Rule set"), choice, revert, saveCopy, saveOver), source.element);
  const right = h(".stack", h(".row.choices", h("h2", "Try it on"), bench.choices), bench.element);
  fill(root, h(".columns", left, right), naming);
  warnBeforeLeaving(() => draft?.isEdited());
  root.addEventListener("keydown", (event) => {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    (draft.shipped ? saveCopy : saveOver).click();
  });

  function drawButtons() {
    revert.disabled = saveOver.disabled = !draft.isEdited();
    saveOver.hidden = draft.shipped;
    saveCopy.classList.toggle("primary", draft.shipped);
  }

  function take(opened, texts = opened.texts) {
    draft = new Draft(opened, texts);
    if (![...choice.options].some((one) => one.value === draft.rules)) choice.append(option(draft.rules));
    choice.value = draft.rules;
    source.setDraft(draft);
    drawButtons();
    return bench.setDraft(draft);
  }

  async function open(rules) {
    choice.value = draft?.rules;
    if (!draft?.isEdited() || confirm("Discard the edits that are not saved?")) await take(await post("rules/open", { rules }));
  }

  async function save(copy_name = null) {
    const { rules, stamps, texts, edition } = draft;
    const saved = await post("rules/save", { rules, stamps, texts, copy_name });
    toast(`Saved. To use it: --rules ${saved.rules}`);
    await take(saved, draft.edition === edition ? saved.texts : draft.texts);
  }

  async function show(params) {
    const library = await post("library");
    fill(choice, [...new Set([...library.rules, draft?.rules ?? "default"])].map((name) => option(name))).value = draft?.rules;
    if (!draft) await open("default");
    await bench.offer(library, params.get("on"));
  }

  return { show };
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
