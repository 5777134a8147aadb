"""Feeding a session without a browser: from a camera and a microphone, or from a file."""

import heapq
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

import cv2

from semo_av.errors import InputError
from semo_av.live.session import LiveSession
from semo_av.media.audio import read_samples
from semo_av.media.info import SAMPLE_RATE_HZ, MediaInfo
from semo_av.media.probe import probe
from semo_av.media.video import read_frames

_BLOCK_S = 0.02
_RETRY_S = 2.0
Warn = Callable[[str], None]
_Step = tuple[float, Callable[[], None]]


class Replay:
    """A recording, handed over when a camera and a microphone would have done so, or as fast as it is taken."""

    def __init__(self, path: Path, *, paced: bool = True, face: bool = True, voice: bool = True) -> None:
        self._info, self._paced, self._face, self._voice = probe(path), paced, face, voice

    def feed(self, session: LiveSession, stop: threading.Event, until_s: float) -> None:
        frames = _frame_steps(self._info, session) if self._face else iter(())
        sound = _sound_steps(self._info, session) if self._voice else iter(())
        zero = time.monotonic()
        for due_s, step in heapq.merge(frames, sound, key=lambda step: step[0]):
            if due_s > until_s or stop.wait(zero + due_s - time.monotonic() if self._paced else 0):
                return
            step()

    def close(self) -> None:
        """A file is open only while it is read."""


def _frame_steps(info: MediaInfo, session: LiveSession) -> Iterator[_Step]:
    return ((frame.time_s, partial(session.add_frame, frame.rgb(), frame.time_s)) for frame in read_frames(info))


def _sound_steps(info: MediaInfo, session: LiveSession) -> Iterator[_Step]:
    position, size = 0, round(_BLOCK_S * SAMPLE_RATE_HZ)
    for samples in read_samples(info):
        for block in (samples[at : at + size] for at in range(0, len(samples), size)):
            start_s, position = position / SAMPLE_RATE_HZ, position + len(block)
            yield position / SAMPLE_RATE_HZ, partial(session.add_samples, block, SAMPLE_RATE_HZ, start_s)


class Devices:
    """A camera and a microphone. Where one is missing or fails, ``warn`` is told and the other goes on.

    One that stops is opened again when it comes back.
    """

    def __init__(self, camera: int, microphone: str | None, warn: Warn, *, face: bool, voice: bool) -> None:
        self._warn, self._open = warn, ExitStack()
        self._blocks: SimpleQueue[tuple[Any, float]] = SimpleQueue()
        self._openers: dict[str, Callable[[Warn], Any]] = {
            "camera": partial(self._open_camera, camera),
            "microphone": partial(self._open_microphone, microphone),
        }
        self._stopped_s: dict[str, float] = {}
        self._camera = self._openers["camera"](warn) if face else None
        self._microphone: Any = self._openers["microphone"](warn) if voice else None
        if self._camera is None and self._microphone is None:
            raise InputError("There is no camera or microphone to read; --replay FILE reads a recording instead.")

    def _open_camera(self, number: int, warn: Warn) -> cv2.VideoCapture | None:
        # Each of OpenCV's back ends would print its own account of a missing camera.
        level = cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
        camera = cv2.VideoCapture(number)
        cv2.utils.logging.setLogLevel(level)
        if camera.isOpened():
            self._open.callback(camera.release)
            return camera
        warn(f"Camera {number} cannot be opened: it is missing, in use, or not permitted.")
        return None

    def _open_microphone(self, name: str | None, warn: Warn) -> Any:
        try:
            import sounddevice
        except OSError as error:
            warn(f"No microphone can be read: {error}. On Debian and Ubuntu, install libportaudio2.")
            return None
        try:
            device = int(name) if name and name.isdigit() else name
            stream = sounddevice.InputStream(device=device, channels=1, latency="low", callback=self._received)
        except (sounddevice.PortAudioError, ValueError) as error:
            warn(f"The microphone cannot be opened: {error}.")
            return None
        self._open.callback(stream.close)
        return stream

    def _received(self, block: Any, *_: object) -> None:
        self._blocks.put((block[:, 0].copy(), time.monotonic()))

    def feed(self, session: LiveSession, stop: threading.Event, until_s: float) -> None:
        zero = time.monotonic() - session.now_s
        if self._microphone:
            self._microphone.start()
        while (self._camera or self._microphone) and not stop.is_set() and time.monotonic() - zero < until_s:
            if self._camera:
                self._pass_frame(self._camera, session)
            if self._microphone:
                self._pass_sound(session, zero)
            for device in [name for name, since_s in self._stopped_s.items() if time.monotonic() > since_s + _RETRY_S]:
                self._reopen(device)

    def _lose(self, device: str) -> None:
        self._warn(f"The {device} has stopped.")
        self._stopped_s[device] = time.monotonic()

    def _reopen(self, device: str) -> None:
        if (opened := self._openers[device](lambda cause: None)) is None:
            self._stopped_s[device] = time.monotonic()
            return
        del self._stopped_s[device]
        self._warn(f"The {device} is back.")
        if device == "camera":
            self._camera = opened
        else:
            self._microphone = opened
            opened.start()

    def _pass_frame(self, camera: cv2.VideoCapture, session: LiveSession) -> None:
        is_read, picture = camera.read()
        if is_read:
            session.add_frame(cv2.cvtColor(picture, cv2.COLOR_BGR2RGB))
        else:
            self._lose("camera")
            camera.release()
            self._camera = None

    def _pass_sound(self, session: LiveSession, zero: float) -> None:
        rate_hz = round(self._microphone.samplerate)
        try:
            # The camera sets the pace where there is one.
            while True:
                block, arrived = self._blocks.get(block=self._camera is None, timeout=0.1)
                session.add_samples(block, rate_hz, max(arrived - zero - len(block) / rate_hz, 0))
                if self._blocks.empty():
                    return
        except Empty:
            if not self._microphone.active:
                self._lose("microphone")
                self._microphone.close()
                self._microphone = None

    def close(self) -> None:
        self._open.close()
