// The Label page: choosing a pool, then labelling it. The address names the pool, so a reload resumes.
import { job, post } from "../shared/api.js";
import { card, field, fill, h, link, option } from "../shared/dom.js";
import { createRounds } from "./rounds.js";

const ABOUT = `Choose a manifest or a folder of recordings. You hear those that the model is least sure of, press a key
  for each, and it learns after every round. Each key is saved at once; to resume, open the same pool again.`;

function createChooser(library, chosen, problem) {
  const folders = library.recordings.map((name) => name.split("/").slice(0, -1).join("/") || ".");
  const manifests = library.manifests.filter((name) => !name.endsWith("-labels.csv"));
  const pools = h("datalist", { id: "pools" }, [...new Set([...manifests, ...folders])].slice(0, 500).map((name) => option(name)));
  const pool = h("input", { type: "text", value: chosen.pool, required: true, placeholder: "pool.csv, or a folder" });
  const model = h("input", { type: "text", value: chosen.model, placeholder: "The shipped one, or a folder from semo-av train" });
  pool.setAttribute("list", "pools");
  const onsubmit = (event) => {
    event.preventDefault();
    const address = link("label", { pool: pool.value, model: model.value });
    if (location.hash === address) window.dispatchEvent(new Event("hashchange"));
    else location.hash = address;
  };
  const form = h("form.stack", { onsubmit }, field("Pool", pool), pools, field("Model to start from", model), h("button.primary", "Start labelling"));
  return h(".chooser", card("Label", h("p.faint", ABOUT), problem && h("p.notice", problem), form));
}

export function createPage(root) {
  let rounds = null;

  async function show(params) {
    const [address, bar] = [location.hash, h("progress")];
    const chosen = { pool: params.get("pool") ?? "", model: params.get("model") ?? "" };
    hide();
    let [opened, problem] = [null, null];
    if (chosen.pool) {
      fill(root, h(".chooser", card(`Measuring ${chosen.pool}`, bar)));
      opened = await job("label/open", chosen, (share) => (bar.value = share)).catch((error) => void (problem = error.message));
    }
    const library = opened ? null : await post("library");
    if (location.hash !== address) return;
    hide();
    rounds = opened && createRounds(chosen, opened);
    fill(root, rounds ? rounds.elements : createChooser(library, chosen, problem));
  }

  function hide() {
    rounds?.close();
    rounds = null;
    fill(root);
  }

  return { show, hide };
}
