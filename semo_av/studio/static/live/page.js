// The Live page: the camera's picture beside either the form for a new session or the running one.
import { card, clock, fill, h, link, warnBeforeLeaving } from "../shared/dom.js";
import { closeDevices, openDevices } from "./devices.js";
import { Session } from "./session.js";
import { createSetup } from "./setup.js";

export function createPage(root) {
  const video = h("video", { muted: true, autoplay: true, playsInline: true });
  const view = { video, mesh: h("canvas"), guide: h(".guide"), controls: h(), baseline: h(), side: h(".stack"), below: h() };
  const [placeholder, problems] = [h("p"), h(".stack")];
  view.stage = h(".stage", placeholder, video, view.mesh, view.guide);
  const setup = createSetup(start);
  let [devices, opening, session] = [null, null, null];

  const left = h(".stack", view.stage, view.controls);
  fill(root, problems, view.baseline, h(".columns", left, fill(view.side, setup.element)), view.below);
  warnBeforeLeaving(() => session);

  async function open() {
    placeholder.textContent = "Waiting for the camera and the microphone. Your browser may ask for permission.";
    devices = await openDevices();
    video.srcObject = devices.camera;
    placeholder.textContent = devices.camera ? "" : "There is no picture.";
    const retry = h("button.small", { onclick: () => session || (hide(), show()) }, "Try again");
    fill(problems, devices.problems.length > 0 && h("p.notice", devices.problems.join(" "), " ", retry));
    for (const device of ["camera", "microphone"]) {
      devices[device]?.getTracks()[0].addEventListener("ended", () => {
        problems.append(h("p.notice", `The ${device} has stopped. What is left goes on.`));
        devices[device] = null;
      });
    }
    if (root.hidden) hide();
  }

  async function show() {
    if (session) return;
    await Promise.all([setup.refresh(), (opening ??= open())]);
    setup.allow(devices?.camera || devices?.microphone);
  }

  /** The camera is released, unless a session needs it. */
  function hide() {
    if (session || !devices) return;
    closeDevices(devices);
    setup.allow(false);
    devices = opening = null;
  }

  function start(settings) {
    setup.allow(false);
    document.body.classList.toggle("blind", settings.blind);
    session = new Session(settings, devices, view, finish);
  }

  function finish(event) {
    session = null;
    document.body.classList.remove("blind");
    view.stage.classList.remove("covered");
    for (const part of [view.controls, view.baseline, view.below]) fill(part);
    fill(view.side, event.type === "end" ? outcome(event) : h("p.notice", event.error), setup.element);
    return root.hidden ? hide() : show();
  }

  return { show, hide };
}

function outcome({ folder, results, failures, duration_s, frames, dropped_frames }) {
  return card(
    "Session saved",
    h("b", folder),
    h("p.faint", `${clock(duration_s, 0)} long, with ${frames} frames measured and ${dropped_frames} dropped.`),
    failures.map((text) => h("p.notice", text)),
    results && h(".row", h("a.button", { href: link("review", { results }) }, "Review it")),
  );
}
