"""Writing a stretch of a recording as H.264 and AAC in MP4, on a clock that starts at zero."""

import heapq
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import numpy as np

from semo_av.formats.storage import whole_file
from semo_av.media.audio import read_samples
from semo_av.media.container import main_stream, open_media, packets
from semo_av.media.frame import Frame, Image
from semo_av.media.info import MediaInfo
from semo_av.media.video import read_frames

_TICK_S = Fraction(1, 90_000)
_RATE_HZ = 48_000
_BT601 = 6

Packets = Iterator[tuple[float, Any]]
"""Each piece that is ready to store, with its time in the recording."""


@dataclass(frozen=True)
class Excerpt:
    """Its methods add a stream to the file at once, and encode it as their packets are asked for."""

    container: Any
    info: MediaInfo
    start_s: float
    end_s: float

    def pictures(
        self, size: tuple[int, int], paint: Callable[[Frame], Image], preset: str, fps: float | None = None
    ) -> Packets:
        """Each frame keeps its own time."""
        stream = self.container.add_stream("libx264", Fraction(self.info.fps or 30).limit_denominator(1001))
        stream.width, stream.height = size
        stream.time_base = stream.codec_context.time_base = _TICK_S
        stream.codec_context.colorspace = _BT601
        # Without B-frames, packets come out in order, and a variable frame rate cannot upset the track's length.
        stream.options = {"preset": preset, "crf": "22", "bf": "0", "g": "60"}

        def encoded() -> Packets:
            last = -1
            for frame in read_frames(self.info, self.start_s, self.end_s, fps):
                picture = av.VideoFrame.from_ndarray(paint(frame), format="rgb24")
                picture.pts = last = max(last + 1, round((frame.time_s - self.start_s) / _TICK_S))
                picture.time_base = _TICK_S
                yield frame.time_s, stream.encode(picture)
            yield self.end_s, stream.encode(None)

        return encoded()

    def stored_pictures(self) -> Packets:
        """The whole recording's pictures as they are stored, which takes no decoding."""
        with open_media(self.info.path) as source:
            stream = self.container.add_stream_from_template(main_stream(source, "video"))

        def copied() -> Packets:
            with open_media(self.info.path) as source:
                original = main_stream(source, "video")
                origin, last = round(self.info.origin_s / original.time_base), None
                for packet in packets(source, original):
                    packet.pts -= origin
                    # Matroska leaves out the decoding times of the first few packets.
                    guess = packet.pts - round(1 / original.time_base) if last is None else last + 1
                    packet.dts = last = guess if packet.dts is None else packet.dts - origin
                    packet.stream = stream
                    yield float(last * original.time_base), packet

        return copied()

    def sound(self, channel: int | None) -> Packets:
        if not self.info.channels:
            return iter(())
        stream = self.container.add_stream("aac", _RATE_HZ, {"aac_coder": "fast"}, layout="mono")

        def encoded() -> Packets:
            written = 0
            for samples in read_samples(self.info, self.start_s, self.end_s, channel, rate_hz=_RATE_HZ):
                block = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples[None]), format="fltp", layout="mono")
                block.rate, block.pts, block.time_base = _RATE_HZ, written, Fraction(1, _RATE_HZ)
                yield self.start_s + written / _RATE_HZ, stream.encode(block)
                written += len(samples)
            yield self.end_s, stream.encode(None)

        return encoded()

    def store(self, *streams: Packets, progress: Callable[[float, float], None]) -> None:
        for time_s, ready in heapq.merge(*streams, key=lambda item: item[0]):
            self.container.mux(ready)
            progress(max(time_s - self.start_s, 0), self.end_s - self.start_s)


@contextmanager
def writing_excerpt(path: Path, info: MediaInfo, start_s: float, end_s: float) -> Iterator[Excerpt]:
    options = {"movflags": "faststart"}
    with whole_file(path) as partial, av.open(f"file:{partial.absolute()}", "w", "mp4", options) as container:
        yield Excerpt(container, info, start_s, end_s)
