"""A studio on a free loopback port, and Chromium with files for its camera and microphone."""

import json
import shutil
import threading
import time
import wave
from contextlib import contextmanager

import httpx
import numpy as np
from PIL import Image

from semo_av.studio.server import Studio
from tests.support.media import DEMO as DEMO

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
PATIENCE_S = 60


class Refused(Exception):
    """The studio's message for the user."""


class Client:
    def __init__(self, studio, folder, http):
        self.studio, self.folder, self.http = studio, folder, http
        self.socket_address = f"{studio.origin.replace('http', 'ws')}/{studio.token}/api/live/socket"

    def post(self, route, **form):
        """An action's answer, or a job's result."""
        response = self.http.post(f"api/{route}", json=form)
        answer = json.loads(response.text.strip().split("\n")[-1])
        if isinstance(answer, dict) and "error" in answer:
            raise Refused(answer["error"])
        return answer["result"] if "ndjson" in response.headers["content-type"] else answer

    def analyze(self, path=None, route="analyze", **form):
        """The name of the results, once the analysis that this route starts has ended."""
        started = self.post(f"review/{route}", path=path, **form)
        [run] = wait_until(lambda: [one for one in self.post("review/analyses") if one["ended"]])
        self.post("review/dismiss", **started)
        if run["error"]:
            raise Refused(run["error"])
        return run["results"]


@contextmanager
def running_studio(folder):
    studio = Studio(folder, port=0)
    thread = threading.Thread(target=studio.run, daemon=True)
    thread.start()
    try:
        with httpx.Client(base_url=f"{studio.origin}/{studio.token}/", timeout=PATIENCE_S, trust_env=False) as http:
            yield Client(studio, folder, http)
    finally:
        studio.stop()
        thread.join()


def wait_until(condition):
    """The condition's first true value."""
    deadline = time.monotonic() + PATIENCE_S
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.1)
    return value


def fake_devices(folder, images, samples):
    """Chromium's flags to play these, over and over, as a camera at 30 frames a second and as a microphone."""
    with (folder / "camera.mjpeg").open("wb") as camera:
        for image in images:
            Image.fromarray(image).save(camera, "JPEG", quality=92)
    with wave.open(str(folder / "microphone.wav"), "wb") as microphone:
        microphone.setparams((1, 2, 16_000, 0, "NONE", ""))
        microphone.writeframes((np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes())
    return [
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-video-capture={folder / 'camera.mjpeg'}",
        f"--use-file-for-fake-audio-capture={folder / 'microphone.wav'}",
    ]


def at_30_fps(images, fps=25):
    return [images[int(index * fps / 30)] for index in range(len(images) * 30 // fps)]


def browser_expect():
    """Playwright's `expect`. Where it or Chromium is absent, the module that asks is skipped."""
    import pytest

    if not CHROMIUM:
        pytest.skip("Chromium is not installed", allow_module_level=True)
    expect = pytest.importorskip("playwright.sync_api").expect
    expect.set_options(timeout=1000 * PATIENCE_S)
    return expect


@contextmanager
def chromium(flags=()):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=list(flags))
