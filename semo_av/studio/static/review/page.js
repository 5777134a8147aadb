// The Review page: the folder's results, or one of them.
import { post } from "../shared/api.js";
import { fill, h, notice } from "../shared/dom.js";
import { createLibrary } from "./library.js";
import { createViewer } from "./viewer.js";

export function createPage(root) {
  const library = createLibrary();
  let [viewer, listScroll] = [null, 0];

  async function show(params) {
    const [address, results] = [location.hash, params.get("results")];
    const which = { results, track: Number(params.get("track")) };
    let problem = null;
    const data = await (results ? post("review/show", which) : library.load(params.get("search"))).catch((error) => void (problem = error.message));
    if (location.hash !== address) return;
    hide();
    viewer = results && data && createViewer(which, data, () => show(params));
    if (problem) fill(root, h("a", { href: "#review" }, "Results"), notice(problem));
    else fill(root, viewer ? viewer.elements : library.element);
    scrollTo(0, results ? 0 : listScroll);
  }

  function hide() {
    viewer?.close();
    viewer = null;
    fill(root);
  }

  window.addEventListener("scroll", () => library.element.checkVisibility() && (listScroll = scrollY));
  return { show, hide };
}
