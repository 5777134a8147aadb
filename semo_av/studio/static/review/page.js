// The Review page: the folder's results, or one of them.
import { post } from "../shared/api.js";
import { fill } from "../shared/dom.js";
import { createLibrary } from "./library.js";
import { createViewer } from "./viewer.js";

export function createPage(root) {
  let viewer = null;

  async function show(params) {
    const [address, results] = [location.hash, params.get("results")];
    const which = { results, track: Number(params.get("track")) };
    const data = await (results ? post("review/show", which) : post("library"));
    if (location.hash !== address) return;
    hide();
    viewer = results && createViewer(which, data);
    fill(root, viewer ? viewer.elements : createLibrary(data));
  }

  function hide() {
    viewer?.close();
    viewer = null;
    fill(root);
  }

  return { show, hide };
}
