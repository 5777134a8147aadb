// The list of results and recordings, and the place to drop a new one.
import { job, post, upload } from "../shared/api.js";
import { card, clock, fill, h, link, percent, toast } from "../shared/dom.js";

const MOST_LISTED = 60;

export function createLibrary(library) {
  const [results, recordings, status] = [h(".results"), h(".recordings"), h(".status")];
  const filter = h("input.push", { type: "search", placeholder: "Filter by name", ariaLabel: "Filter by name", oninput: list });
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

  async function busy(text, work) {
    const bar = h("progress");
    fill(status, text, bar).scrollIntoView({ block: "nearest" });
    try {
      return await work((share) => (bar.value = share));
    } finally {
      fill(status);
    }
  }

  async function receive(file) {
    if (file) await analyse((await busy(`Copying ${file.name}`, () => upload(file))).path);
  }

  async function analyse(path) {
    const done = await busy(`Analysing ${path}`, (onProgress) => job("review/analyze", { path }, onProgress));
    if (drop.isConnected) location.hash = link("review", done);
  }

  async function list() {
    const wanted = filter.value.toLowerCase();
    const matching = (names) => names.filter((name) => name.toLowerCase().includes(wanted));
    const more = (names) => names.length > MOST_LISTED && h("p.faint", `and ${names.length - MOST_LISTED} more; use the filter`);
    const line = (path, text) => h(".row", h("span", path), h("button.small.push", { onclick: () => analyse(path) }, text));
    const [files, folders] = [matching(library.recordings), matching(library.results)];
    fill(
      recordings,
      matching(library.unfinished).map((path) => line(path, "Finish this session")),
      files.slice(0, MOST_LISTED).map((path) => line(path, "Analyse")),
      more(files),
    );
    const overviews = await post("review/overviews", { results: folders.slice(0, MOST_LISTED) });
    if (wanted !== filter.value.toLowerCase()) return;
    const tiles = folders.slice(0, MOST_LISTED).map((name) => tile(name, overviews[name]));
    fill(results, tiles.length ? tiles : h("p.faint", "There are none yet."), more(folders));
  }

  list();
  const hasRecordings = library.recordings.length + library.unfinished.length > 0;
  return [drop, h(".row", h("h2", "Results"), filter), results, hasRecordings && card("Recordings in this folder", recordings)];
}

function tile(results, overview) {
  const { title = "Cannot be read", person, duration_s, segments = [], colours } = overview ?? {};
  const piece = ({ start_s, end_s, emotion }) => {
    const style = { left: percent(start_s / duration_s, 2), right: percent(1 - end_s / duration_s, 2) };
    return emotion && h("i", { style: { ...style, background: colours[emotion] } });
  };
  return h(
    "a.card",
    { href: link("review", { results }) },
    h(".row", h("b", person ?? title), overview && h("span.faint.push", clock(duration_s, 0))),
    h("span.track", segments.map(piece)),
    h("small", { title: results }, results),
  );
}
