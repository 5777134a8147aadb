"""Live sessions and the rule editor: python -m benchmarks.live socket|browser|edit|memory|closing

The material is the synthetic demo, over and over, at 640 × 480 and 30 frames a second. The studio runs in a
process of its own, and shares the machine's cores with whatever feeds it.
"""

import argparse
import heapq
import io
import itertools
import json
import resource
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil
from PIL import Image, ImageOps
from websockets.sync.client import connect

from semo_av.analysis.method import load_method
from semo_av.live.results import score_session
from semo_av.live.senses import Listener, Watcher
from semo_av.live.session import LiveSession
from semo_av.measuring.session import Journal
from semo_av.measuring.session_facts import SessionFacts
from semo_av.media.video import frame_from_array
from semo_av.studio.pages.live import FRAME, HEADER, SOUND
from tests.support.media import demo_scene
from tests.support.studio import at_30_fps, chromium, fake_devices

FPS, RATE_HZ, SIZE, DEMO_S = 30, 16_000, (640, 480), 12
_BLOCK = 320
_WATCH_SOCKET = """
window.seen = [];
window.WebSocket = class extends WebSocket {
  constructor(address) {
    super(address);
    this.addEventListener("message", ({ data }) => seen.push([performance.now() / 1000, data.slice(0, 90)]));
  }
};"""
_TIME_EDITS = """async ([selector, values]) => {
  const took_ms = [];
  for (const value of values) {
    const [control, began_ms] = [document.querySelector(selector), performance.now()];
    control.value = control.type === "range" ? value : control.value.replace(/^( +cheeks raised: ).*/m, `$1${value}`);
    control.dispatchEvent(new Event("input"));
    const labels = document.querySelector(".lane-labels");
    await new Promise((drawn) => new MutationObserver(drawn).observe(labels, { childList: true }));
    await new Promise(requestAnimationFrame);
    took_ms.push(performance.now() - began_ms);
  }
  return took_ms;
}"""


def webcam_demo() -> tuple[list[np.ndarray], np.ndarray]:
    images, samples = demo_scene(0, DEMO_S)
    return at_30_fps([np.asarray(ImageOps.pad(Image.fromarray(image), SIZE)) for image in images]), samples


@contextmanager
def studio(folder: Path) -> Iterator[str]:
    """Yields its address."""
    command = [Path(sys.executable).with_name("semo-av"), "studio", folder, "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield next(line for line in server.stdout if line.startswith("http")).strip().partition("#")[0]
        finally:
            server.terminate()


def spread(name: str, values_ms: list[float]) -> None:
    median, high, worst = np.percentile(values_ms, [50, 95, 100])
    print(f"{name}: median {median:.0f} ms, 95th percentile {high:.0f} ms, worst {worst:.0f} ms ({len(values_ms)})")


def report_session(arrivals: list[tuple[float, dict]], folder: Path) -> None:
    """``arrivals`` are events, each with the time on the session's clock at which it came back."""
    facts = SessionFacts.load(next((folder / "sessions").iterdir()))
    print(
        f"{facts.frames / facts.duration_s:.1f} frames a second; {facts.dropped_frames} dropped, {facts.frames} scored"
    )
    for kind, since in (("face", "time_s"), ("voice", "end_s")):
        spread(kind, [1000 * (at_s - event[since]) for at_s, event in arrivals if event["type"] == kind])


def over_socket(folder: Path, options: argparse.Namespace) -> None:
    """From a frame's, or an utterance's last sample's, being due until its result is back at the sender."""
    images, samples = webcam_demo()
    jpegs = [io.BytesIO() for _ in images]
    for image, jpeg in zip(images, jpegs, strict=True):
        Image.fromarray(image).save(jpeg, "JPEG", quality=92)
    frames = (
        (n / FPS, HEADER.pack(FRAME, 0, n / FPS) + jpeg.getvalue()) for n, jpeg in enumerate(itertools.cycle(jpegs))
    )
    sound = (
        ((n + 1) * _BLOCK / RATE_HZ, HEADER.pack(SOUND, RATE_HZ, n * _BLOCK / RATE_HZ) + block.tobytes())
        for n, block in enumerate(itertools.cycle(samples.reshape(-1, _BLOCK)))
    )
    with studio(folder) as address:
        path = address.replace("http", "ws").replace("?token=", "") + "/api/live/socket"
        with connect(path, proxy=None) as socket:
            socket.send(json.dumps({"calibration_s": 3, "record": options.record}))
            socket.recv()
            zero, arrivals = time.monotonic(), []
            reader = threading.Thread(target=lambda: arrivals.extend((time.monotonic() - zero, one) for one in socket))
            reader.start()
            for due_s, message in itertools.takewhile(
                lambda step: step[0] < options.seconds, heapq.merge(frames, sound)
            ):
                time.sleep(max(zero + due_s - time.monotonic(), 0))
                socket.send(message)
            socket.send(json.dumps({"type": "stop"}))
            reader.join()
    report_session([(at_s, json.loads(text)) for at_s, text in arrivals], folder)


def in_browser(folder: Path, options: argparse.Namespace) -> None:
    """From the page's taking a frame, or an utterance's end, until the page has the result."""
    with studio(folder) as address, chromium(fake_devices(folder, *webcam_demo())) as browser:
        page = browser.new_context(permissions=["camera", "microphone"]).new_page()
        page.add_init_script(_WATCH_SOCKET)
        page.goto(f"{address}#live")
        page.get_by_label("Store picture").set_checked(options.record)
        page.click("text=Start the session")
        page.wait_for_selector("text=End the session")
        time.sleep(options.seconds)
        (zero, _), *seen = page.evaluate("seen")
        page.click("text=End the session")
        page.wait_for_selector("text=Session saved")
    # Only each event's beginning was kept, and its type and times come first.
    heads = ((at_s - zero, json.loads(",".join(text.split(",")[:3]).rstrip("}") + "}")) for at_s, text in seen)
    report_session(list(heads), folder)


def kept_session(folder: Path, minutes: int) -> Path:
    """The measurements that a session of this length leaves, without the wait: the demo's, repeated."""
    (images, samples), watcher, listener, chunks = webcam_demo(), Watcher(), Listener(), []
    for index, image in enumerate(images):
        watcher.see(frame_from_array(image, index / FPS))
        chunks += [watcher.take()[0]] if (index + 1) % (2 * FPS) == 0 else []
    utterances = listener.hear(samples, 0.0) + listener.finish()
    folder.mkdir()
    journal = Journal(folder)
    for shift_s, part in itertools.product(range(0, 60 * minutes, DEMO_S), chunks + utterances):
        journal.append(
            replace(part, **{name: times + shift_s for name, times in vars(part).items() if name.endswith("_s")})
        )
    journal.close()
    SessionFacts("", "", "0-3", True, 60.0 * minutes, *SIZE, True, 60 * minutes * FPS).save(folder)
    return folder


def edit(folder: Path, _: argparse.Namespace) -> None:
    """From an edit in the page until the timeline of ten minutes is drawn again."""
    kept_session(folder / "ten-minutes", 10)
    values = np.linspace(-4, 4, 21).round(2).tolist()
    with studio(folder) as address, chromium() as browser:
        page = browser.new_page()
        page.goto(f"{address}#rules?on=ten-minutes")
        page.wait_for_selector(".lane-labels div")
        spread("slider", page.evaluate(_TIME_EDITS, ['[aria-label="face-happiness: cheeks raised"]', values]))
        page.get_by_role("tab", name="face •").or_(page.get_by_role("tab", name="face", exact=True)).click()
        spread("typing", page.evaluate(_TIME_EDITS, ["textarea", values]))


def memory(folder: Path, options: argparse.Namespace) -> None:
    """Resident memory through a session that is fed as fast as it goes."""
    images, samples = webcam_demo()
    with LiveSession(folder / "session", calibration_s=3, realtime=False, record=options.record) as session:
        for second in range(60 * options.minutes):
            for frame in range(FPS * second, FPS * (second + 1), FPS // options.fps):
                session.add_frame(images[frame % len(images)], frame / FPS)
            session.add_samples(samples.reshape(DEMO_S, -1)[second % DEMO_S], RATE_HZ, second)
            if second == 59 or (second + 1) % (10 * options.minutes) == 0:
                held_bytes = psutil.Process().memory_info().rss
                print(
                    f"{(second + 1) / 60:5.1f} min: {held_bytes / 1e6:.0f} MB, the demo's pictures included", flush=True
                )


def closing(folder: Path, options: argparse.Namespace) -> None:
    """What writing a session's final files takes. Linux only."""
    session = kept_session(folder / "session", options.minutes)
    Path("/proc/self/clear_refs").write_text("5")  # Forgets the peak so far.
    held_bytes, began_s = psutil.Process().memory_info().rss, time.process_time()
    score_session(session, load_method())
    grown_mb = (1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - held_bytes) / 1e6
    kept_mb = (session / "measurements.semo").stat().st_size / 1e6
    print(f"{time.process_time() - began_s:.1f} CPU s and {grown_mb:.0f} MB more, for {kept_mb:.0f} MB of measurements")


if __name__ == "__main__":
    parts = {"socket": over_socket, "browser": in_browser, "edit": edit, "memory": memory, "closing": closing}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--seconds", type=float, default=36, help="of socket and browser")
    parser.add_argument("--minutes", type=int, default=60, help="of memory and closing")
    parser.add_argument("--fps", type=int, default=FPS, help="of memory")
    parser.add_argument("--record", action="store_true", help="store picture and sound too")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        parts[arguments.part](Path(scratch), arguments)
