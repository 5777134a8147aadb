"""The recording again, with its sound, and a box and a label on each face. It streams, so memory stays flat."""

import heapq
import importlib.util
import math
from collections.abc import Iterator
from fractions import Fraction
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import av
import cv2
import numpy as np
import PIL.Image
from PIL import ImageDraw, ImageFont

from semo_av.analysis.result import CaseResult, RecordingAnalysis
from semo_av.arrays import Image
from semo_av.batch.gathering import Progress
from semo_av.formats.storage import whole_file
from semo_av.media.audio import read_samples
from semo_av.media.frame import Frame
from semo_av.media.info import MediaInfo
from semo_av.media.video import read_frames
from semo_av.outputs.palette import INK, emotion_colours, ink_on, rgb
from semo_av.outputs.wording import clock, speaker_names
from semo_av.people.person import row_at

LONGEST_SIDE_PX = 1280
_TICK_S = Fraction(1, 90_000)
_RATE_HZ = 48_000
_BT601 = 6
_UNSCORED = "#FFFFFF"


class Painter:
    """Draws the verdicts that hold at a frame's time."""

    def __init__(self, recording: RecordingAnalysis) -> None:
        info, names = recording.tracks[0].case.info, speaker_names(recording.tracks)
        shrink = min(1.0, LONGEST_SIDE_PX / max(info.width, info.height))
        self.size = (max(2, 2 * round(info.width * shrink / 2)), max(2, 2 * round(info.height * shrink / 2)))
        self._letter_px = max(12, max(self.size) // 56)
        self._colours = emotion_colours(recording.method.emotions)
        self._people = list(zip(names if len(set(names)) > 1 else [""] * len(names), recording.tracks, strict=True))
        self._timed = info.kind == "video"

    def paint(self, frame: Frame) -> Image:
        image, unseen = frame.rgb(size=self.size), 0
        for name, result in self._people:
            person = result.scoring.person
            if not person.start_s - 1e-3 <= frame.time_s < person.end_s - 1e-6:
                continue
            [segment] = row_at(*result.spans, np.array([frame.time_s]))
            emotion = result.segments["emotion"][segment] if segment >= 0 else None
            verdict = emotion and f"{emotion} {result.segments['confidence'][segment]:.0%}"
            text, colour = ": ".join(filter(None, [name[:30], verdict])), self._colours.get(emotion or "", _UNSCORED)
            if box := _box_at(result, frame.time_s, self.size):
                cv2.rectangle(image, box[:2], box[2:], rgb(colour), max(2, self._letter_px // 8))
                self._label(image, text, colour, box[0] - 1, box[1])
            elif verdict:
                unseen += 1
                self._label(image, text, colour, 0, round(1.5 * self._letter_px) * unseen)
        if self._timed:
            self._label(image, clock(math.floor(10 * frame.time_s + 1e-3) / 10), INK, *self.size)
        return image

    def _label(self, image: Image, text: str, colour: str, left: int, bottom: int) -> None:
        if text:
            tag = _tag(text, colour, self._letter_px)[: len(image), : image.shape[1]]
            top = min(max(bottom, len(tag)), len(image)) - len(tag)
            left = min(max(left, 0), image.shape[1] - tag.shape[1])
            image[top : top + len(tag), left : left + tag.shape[1]] = tag


def write_overlay_picture(path: Path, recording: RecordingAnalysis) -> None:
    [frame] = read_frames(recording.tracks[0].case.info)
    with whole_file(path) as partial:
        PIL.Image.fromarray(Painter(recording).paint(frame)).save(partial, "PNG")


def write_overlay(path: Path, recording: RecordingAnalysis, progress: Progress) -> None:
    """H.264 and AAC in MP4, from the first trial's start to the last one's end. Each frame keeps its own time."""
    info, painter = recording.tracks[0].case.info, Painter(recording)
    people = [result.scoring.person for result in recording.tracks]
    start_s, end_s = min(person.start_s for person in people), max(person.end_s for person in people)
    channels = {result.case.trial.channel for result in recording.tracks}
    options = {"movflags": "faststart"}
    with whole_file(path) as partial, av.open(f"file:{partial.absolute()}", "w", "mp4", options) as container:
        video = container.add_stream("libx264", Fraction(info.fps or 30).limit_denominator(1001))
        video.width, video.height = painter.size
        video.time_base = video.codec_context.time_base = _TICK_S
        video.codec_context.colorspace = _BT601
        # Without B-frames, packets come out in order, and a variable frame rate cannot upset the track's length.
        video.options = {"preset": "veryfast", "crf": "22", "bf": "0"}
        sources = [_pictures(video, info, painter, start_s, end_s)]
        if info.channels:
            audio = container.add_stream("aac", _RATE_HZ, layout="mono")
            sources.append(_sound(audio, info, channels.pop() if len(channels) == 1 else None, start_s, end_s))
        for time_s, stream, frame in heapq.merge(*sources, key=lambda item: item[0]):
            container.mux(stream.encode(frame))
            progress(time_s - start_s, end_s - start_s)


def _pictures(
    stream: Any, info: MediaInfo, painter: Painter, start_s: float, end_s: float
) -> Iterator[tuple[float, Any, Any]]:
    last = -1
    for frame in read_frames(info, start_s, end_s):
        picture = av.VideoFrame.from_ndarray(painter.paint(frame), format="rgb24")
        picture.pts = last = max(last + 1, round((frame.time_s - start_s) / _TICK_S))
        picture.time_base = _TICK_S
        yield frame.time_s, stream, picture
    yield end_s, stream, None


def _sound(
    stream: Any, info: MediaInfo, channel: int | None, start_s: float, end_s: float
) -> Iterator[tuple[float, Any, Any]]:
    written = 0
    for samples in read_samples(info, start_s, end_s, channel, rate_hz=_RATE_HZ):
        block = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples[None]), format="fltp", layout="mono")
        block.rate, block.pts, block.time_base = stream.rate, written, Fraction(1, stream.rate)
        yield start_s + written / stream.rate, stream, block
        written += len(samples)
    yield end_s, stream, None


def _box_at(result: CaseResult, time_s: float, size: tuple[int, int]) -> list[int] | None:
    """Between two sampled frames, the box moves evenly. The face is taken to stay until the next sample."""
    person, track = result.scoring.person, result.scoring.person.face
    if track is None or (row := int(np.searchsorted(track.time_s, time_s + 1e-3)) - 1) < 0:
        return None
    until_s = person.tick_end_s[np.searchsorted(person.tick_s, track.time_s[row] - 1e-6)]
    if time_s >= until_s - 1e-6:
        return None
    rows = slice(row, row + 1 + int(row + 1 < len(track.time_s) and track.time_s[row + 1] <= until_s + 1e-6))
    edges = zip(track.box[rows].T, size * 2, strict=True)
    return [round(float(np.interp(time_s, track.time_s[rows], edge)) * length) for edge, length in edges]


@lru_cache(maxsize=64)
def _tag(text: str, colour: str, letter_px: int) -> Image:
    font = _font(letter_px)
    tag = PIL.Image.new("RGB", (round(font.getlength(text)) + letter_px // 2, round(1.4 * letter_px)), colour)
    ImageDraw.Draw(tag).text((tag.width / 2, tag.height / 2), text, ink_on(colour), font, "mm")
    return np.asarray(tag)


@cache
def _font(letter_px: int) -> ImageFont.FreeTypeFont:
    """Matplotlib's DejaVu Sans, which has far more alphabets than the fonts of OpenCV and Pillow."""
    spec: Any = importlib.util.find_spec("matplotlib")
    return ImageFont.truetype(str(Path(spec.origin).parent / "mpl-data/fonts/ttf/DejaVuSans.ttf"), letter_px)
