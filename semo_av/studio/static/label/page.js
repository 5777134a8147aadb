// The Label page: choosing a pool, then labelling it. The address names the pool, so a reload resumes.
import { job, post } from "../shared/api.js";
import { card, field, fill, h, link, notice, option } from "../shared/dom.js";
import { createRounds } from "./rounds.js";

const ABOUT = `Choose a manifest or a folder of recordings. You hear those that the model is least sure of, press a key
  for each, and it learns after every round. Each key is saved at once; to resume, open the same pool again.`;

function suggesting(id, names, properties) {
  const input = h("input", { type: "text", ...properties });
  input.setAttribute("list", id);
  return [input, h("datalist", { id }, [...new Set(names)].slice(0, 500).map((name) => option(name)))];
}

function createChooser(library, chosen, problem) {
  const folders = library.recordings.map((name) => name.split("/").slice(0, -1).join("/") || ".");
  const manifests = library.manifests.filter((name) => !name.endsWith("-labels.csv"));
  const [pool, pools] = suggesting("pools", [...manifests, ...folders], { value: chosen.pool, required: true, placeholder: "pool.csv, or a folder" });
  const [model, models] = suggesting("models", library.models, { value: chosen.model, placeholder: "default, or a folder from semo-av train" });
  const onsubmit = (event) => {
    event.preventDefault();
    const address = link("label", { pool: pool.value.trim(), model: model.value.trim() });
    if (location.hash === address) window.dispatchEvent(new Event("hashchange"));
    else location.hash = address;
  };
  const form = h("form.stack", { onsubmit }, field("Pool", pool), pools, field("Model to start from", model), models, h("button.primary", "Start labelling"));
  return h(".chooser", card("Label", h("p.faint", ABOUT), notice(problem), form));
}

export function createPage(root) {
  let [rounds, loading] = [null, null];

  /** `people` is a new answer to who is in the pool's recordings. */
  async function show(params, people = null) {
    const bar = h("progress");
    const chosen = { pool: params.get("pool") ?? "", model: params.get("model") ?? "" };
    hide();
    const { signal } = (loading = new AbortController());
    let [opened, problem] = [null, null];
    if (chosen.pool) {
      fill(root, h(".chooser", card(`Measuring ${chosen.pool}`, bar)));
      opened = await job("label/open", { ...chosen, people }, (share) => (bar.value = share), signal).catch((error) => void (problem = error.message));
    }
    const library = opened ? null : await post("library");
    if (signal.aborted) return;
    rounds = opened && createRounds(chosen, opened, (people) => show(params, people));
    fill(root, rounds ? rounds.elements : createChooser(library, chosen, problem));
  }

  function hide() {
    loading?.abort();
    rounds?.close();
    rounds = null;
    fill(root);
  }

  return { show, hide };
}
