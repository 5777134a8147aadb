"""Storing a session's picture and sound, when the user asks for that.

Each goes to a Matroska file of its own, which plays even after a crash. At the end they become one MP4.
"""

import heapq
from contextlib import ExitStack, suppress
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import numpy as np

from semo_av.arrays import FloatArray
from semo_av.formats.storage import whole_file
from semo_av.measuring.session_facts import RECORDING
from semo_av.media.frame import Frame
from semo_av.media.info import SAMPLE_RATE_HZ

_PICTURE, _SOUND = "picture.mkv", "sound.mka"
_MILLISECOND = Fraction(1, 1000)
_EVERY_SECOND = {"cluster_time_limit": "1000", "flush_packets": "1"}


class MediaRecorder:
    def __init__(self, folder: Path) -> None:
        self._folder = folder.absolute()  # FFmpeg would take the start of "10:30/" for a protocol.
        self._picture: Any = None
        self._sound: Any = None
        self._last_ms, self._samples = -1, 0

    def add_frame(self, frame: Frame) -> None:
        size = frame.width // 2 * 2, frame.height // 2 * 2
        if self._picture is None:
            output = av.open(self._folder / _PICTURE, "w", container_options=_EVERY_SECOND)
            options = {"preset": "ultrafast", "tune": "zerolatency", "crf": "20", "g": "60", "threads": "1"}
            self._picture = output.add_stream("libx264", 30, options, width=size[0], height=size[1])
            self._picture.time_base = self._picture.codec_context.time_base = _MILLISECOND
        # The first picture stands from time zero, so that a player's clock is the session's.
        self._last_ms = 0 if self._last_ms < 0 else max(round(frame.time_s * 1000), self._last_ms + 1)
        picture = av.VideoFrame.from_ndarray(frame.rgb(None, size), "rgb24")
        picture.pts, picture.time_base = self._last_ms, _MILLISECOND
        self._picture.container.mux(self._picture.encode(picture))

    def add_samples(self, samples: FloatArray, resumes_s: float | None) -> None:
        if self._sound is None:
            output = av.open(self._folder / _SOUND, "w", container_options=_EVERY_SECOND)
            self._sound = output.add_stream("flac", SAMPLE_RATE_HZ, layout="mono", format="s16")
        while (silent := round((resumes_s or 0) * SAMPLE_RATE_HZ) - self._samples) > 0:
            self._encode(np.zeros(min(silent, SAMPLE_RATE_HZ), np.float32))
        if len(samples):
            self._encode(samples)

    def _encode(self, samples: FloatArray) -> None:
        block = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples[None]), format="flt", layout="mono")
        block.rate, block.pts = SAMPLE_RATE_HZ, self._samples
        self._samples += len(samples)
        self._sound.container.mux(self._sound.encode(block))

    def close(self) -> None:
        for stream in filter(None, (self._picture, self._sound)):
            stream.container.mux(stream.encode())
            stream.container.close()
        join_recording(self._folder)


def join_recording(folder: Path) -> None:
    """Make a session's picture and sound one file. A part that a crash left with nothing to play stays as it is."""
    parts = [path for name in (_PICTURE, _SOUND) if _has_content(path := folder.absolute() / name)]
    if parts and not (folder / RECORDING).exists():
        _join(parts, folder.absolute() / RECORDING)
        for part in parts:
            part.unlink()


def _has_content(path: Path) -> bool:
    with suppress(av.FFmpegError), av.open(path) as container:
        return any(packet.size for packet in container.demux())
    return False


def _join(parts: list[Path], path: Path) -> None:
    with whole_file(path) as partial, ExitStack() as stack:
        inputs: list[Any] = [stack.enter_context(av.open(part)) for part in parts]
        output = stack.enter_context(av.open(partial, "w", "mp4"))
        streams = {one.streams[0].type: output.add_stream_from_template(one.streams[0]) for one in inputs}
        packets = ((packet for packet in one.demux() if packet.size) for one in inputs)
        for packet in heapq.merge(*packets, key=lambda packet: packet.pts * packet.time_base):
            packet.stream, packet.dts = streams[packet.stream.type], packet.pts
            output.mux(packet)
