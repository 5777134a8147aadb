// The shell. A page is a folder with page.css and page.js, whose createPage(root) returns { show(params), hide() }.
// Pages stay alive while hidden, so unsaved edits and running sessions survive a look at another.
import { watchAnalyses } from "./shared/analyses.js";
import { get } from "./shared/api.js";
import { capitalised, h, toast } from "./shared/dom.js";

window.addEventListener("unhandledrejection", (event) => toast(event.reason.message, "error"));
// A file dropped beside its target would otherwise replace the studio.
for (const type of ["dragover", "drop"]) window.addEventListener(type, (event) => event.preventDefault());
// A button that was clicked would keep the focus, and take the space bar from the player.
window.addEventListener("click", (event) => event.detail && event.target.closest("button, summary")?.blur());
history.scrollRestoration = "manual";

const studio = await get("studio");
const links = new Map(studio.pages.map((name) => [name, h("a", { href: `#${name}` }, capitalised(name))]));
const pages = new Map();
let current = null;

async function load(name) {
  const root = h(`section.page.${name}`, { hidden: true });
  const sheet = h("link", { rel: "stylesheet", href: `${name}/page.css` });
  const styled = new Promise((resolve) => sheet.addEventListener("load", resolve));
  document.head.append(sheet);
  document.querySelector("main").append(root);
  const [{ createPage }] = await Promise.all([import(`./${name}/page.js`), styled]);
  return { root, ...createPage(root) };
}

async function route() {
  const address = location.hash;
  const [wanted, query] = address.slice(1).split("?");
  const name = links.has(wanted) ? wanted : "review";
  if (!pages.has(name)) pages.set(name, load(name));
  const page = await pages.get(name);
  if (location.hash !== address) return;
  if (current && current !== page) {
    current.root.hidden = true;
    current.hide?.();
    scrollTo(0, 0);
  }
  current = page;
  page.root.hidden = false;
  for (const [other, link] of links) link.ariaCurrent = other === name ? "page" : null;
  await page.show(new URLSearchParams(query));
}

document.querySelector("nav").append(...links.values());
document.querySelector("#folder").textContent = studio.folder;
window.addEventListener("hashchange", route);
watchAnalyses();
route();
