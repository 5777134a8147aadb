// The list of results and recordings, and the place to drop a new one.
import { analyses, isRunning, startAnalysis } from "../shared/analyses.js";
import { newestOnly, post, reportAddress, upload } from "../shared/api.js";
import { card, clock, fill, h, link, percent, toast, warnBeforeLeaving } from "../shared/dom.js";
import { overall } from "./heading.js";

export function createLibrary() {
  const [studies, results, recordings] = [h(".row"), h(".results"), h()];
  const filter = h("input.push", { type: "search", placeholder: "Person, file or condition", ariaLabel: "Search", size: 26 });
  const element = h(".stack", createDrop(analyse), h(".row", h("h2", "Results"), studies, filter), results, recordings);
  let library = null;

  function analyse(path) {
    return startAnalysis("analyze", { path }, (results, dismiss) => {
      if (!element.checkVisibility()) return;
      location.hash = link("review", { results });
      dismiss();
    });
  }

  function line({ path, state, results }) {
    const button = (text) => h("button.small", { onclick: () => analyse(path) }, text);
    const offers = {
      running: h("span.faint", "This session is running"),
      unfinished: button("Finish this session"),
      analysed: h("a", { href: link("review", { results }) }, "Open its results"),
      new: button("Analyse"),
    };
    return h(".row", h("span", path), h("span.push", isRunning(path) ? h("span.faint", "Analysing…") : offers[state]));
  }

  async function list() {
    const text = filter.value;
    const found = await post("review/search", { ...library, text });
    const more = (count) => count > 0 && h("p.faint", `and ${count} more; search to find them`);
    const none = h("p.faint", text.trim() ? `No result matches “${text.trim()}”.` : "There are none yet.");
    fill(studies, found.studies.map((path) => h("a", { href: reportAddress(path), target: "_blank" }, `Study report: ${path}`)));
    fill(results, found.tiles.length ? found.tiles.map(tile) : none, more(found.more_tiles));
    fill(recordings, found.recordings.length > 0 && card("Recordings in this folder", h(".recordings", found.recordings.map(line), more(found.more_recordings))));
  }

  /** The search is part of the address, so that Back and a reload bring it back. Without one, the last search stands. */
  async function load(search) {
    filter.value = search ?? filter.value;
    library = await post("library");
    await list();
  }

  const relist = newestOnly(list);
  filter.oninput = () => {
    history.replaceState(null, "", link("review", { search: filter.value }));
    return relist();
  };
  analyses.addEventListener("change", () => element.checkVisibility() && load());
  return { element, load };
}

function createDrop(analyse) {
  const status = h(".status");
  const chooser = h("input", { type: "file", hidden: true, onchange: () => receive(chooser.files[0]) });
  const drop = h(
    ".drop",
    {
      ondragover: () => drop.classList.add("over"),
      ondragleave: () => drop.classList.remove("over"),
      ondrop: ({ dataTransfer: { files, items } }) => {
        drop.classList.remove("over");
        if (items[0]?.webkitGetAsEntry()?.isDirectory) toast("A folder is opened from the command line: semo-av studio FOLDER", "error");
        else if (files.length > 1) toast("Drop one recording at a time. For many, use semo-av analyze.", "error");
        else receive(files[0]);
      },
    },
    h("h1", "Drop a recording here"),
    h("p.faint", "A video, a sound file or a picture. It is copied into the studio's folder, and stays on this computer."),
    h("button", { onclick: () => chooser.click() }, "Choose a file"),
    chooser,
    status,
  );

  async function receive(file) {
    if (!file) return;
    const copying = status.appendChild(h("", `Copying ${file.name}`, h("progress")));
    try {
      await analyse((await upload(file)).path);
    } finally {
      copying.remove();
      chooser.value = "";
    }
  }

  warnBeforeLeaving(() => status.hasChildNodes());
  return drop;
}

/** One person in one recording. */
function tile({ results, track, name = "Cannot be read", about, duration_s, segments = [], colours, ...judged }) {
  const piece = ({ start_s, end_s, emotion, certain }) => {
    const style = { left: percent(start_s / duration_s, 2), right: percent(1 - end_s / duration_s, 2) };
    return emotion && h("i", { style: { ...style, background: colours[emotion], opacity: certain === false ? 0.4 : 1 } });
  };
  return h(
    "a.card",
    { href: link("review", track ? { results, track } : { results }) },
    h(".row", h("b", name), duration_s && h("span.faint.push", clock(duration_s, 0))),
    h("span.track", segments.map(piece)),
    judged.verdict && overall(judged, colours, 2),
    about && h("small", { title: about }, about),
    h("small", { title: results }, results),
  );
}
