// The Live page: the camera's picture beside either the form for a new session or the running one.
import { card, clock, fill, h, link, notice, warnBeforeLeaving } from "../shared/dom.js";
import { Devices } from "./devices.js";
import { Session } from "./session.js";
import { createSetup } from "./setup.js";

const RUNNING = "semo-av running session";

export function createPage(root) {
  const video = h("video", { muted: true, autoplay: true, playsInline: true });
  const view = { video, mesh: h("canvas"), guide: h(".guide"), controls: h(), notices: h(".stack"), side: h(".stack"), below: h() };
  const [placeholder, problems] = [h("p"), h(".stack")];
  view.stage = h(".stage", placeholder, video, view.mesh, view.guide);
  const [setup, devices] = [createSetup(start), new Devices(follow)];
  let session = null;

  const left = h(".stack", view.stage, view.controls);
  fill(root, problems, view.notices, h(".columns", left, fill(view.side, interrupted(), setup.element)), view.below);
  warnBeforeLeaving(() => session);
  // Back, or a typed address, would lead a blind participant to other people's scores. This comes before the shell hears of it.
  window.addEventListener("popstate", () => session?.settings.blind && history.pushState(null, "", "#live"));
  navigator.mediaDevices?.addEventListener("devicechange", () => devices.problem && open());

  function follow() {
    if (video.srcObject !== devices.camera) video.srcObject = devices.camera;
    placeholder.textContent = devices.camera ? "" : "There is no picture.";
    fill(problems, notice(devices.problem, " ", h("button.small", { onclick: open }, "Try again")));
    setup.allow(!session && devices.any);
    session?.follow();
  }

  async function open() {
    if (!devices.camera) placeholder.textContent = "Waiting for the camera and the microphone. Your browser may ask for permission.";
    await devices.open();
    if (root.hidden) hide();
  }

  const show = () => session || Promise.all([setup.refresh(), open()]);

  /** The camera is released, unless a session needs it. */
  const hide = () => session || devices.close();

  function start(settings) {
    setup.allow(false);
    document.body.classList.toggle("blind", settings.blind);
    session = new Session(settings, devices, view, { onStart: ({ folder }) => sessionStorage.setItem(RUNNING, folder), onOver: finish });
  }

  function finish(event) {
    if (sessionStorage.getItem(RUNNING)) setup.nextParticipant();
    sessionStorage.removeItem(RUNNING);
    session = null;
    document.body.classList.remove("blind");
    view.stage.classList.remove("covered");
    for (const part of [view.controls, view.notices, view.below]) fill(part);
    fill(view.side, event.type === "end" ? outcome(event) : notice(event.error), setup.element);
    return root.hidden ? hide() : show();
  }

  return { show, hide };
}

/** What became of a session that this tab was running before it was reloaded. */
function interrupted() {
  const folder = sessionStorage.getItem(RUNNING);
  sessionStorage.removeItem(RUNNING);
  const text = `Reloading the page ended the session ${folder}. What was measured until then is listed under Review.`;
  return folder && notice(text);
}

function outcome({ folder, results, scored, notes, duration_s, frames, dropped_frames }) {
  if (!folder) return card("Nothing was saved", notice("The session received no picture and no sound."));
  return card(
    scored ? "Session saved" : "Nothing was scored",
    h("b", folder),
    h("p.faint", `${clock(duration_s, 0)} long, with ${frames} frames measured and ${dropped_frames} dropped.`),
    notes.map((text) => notice(text)),
    scored && h(".row", h("a.button", { href: link("review", { results }) }, "Review it")),
  );
}
