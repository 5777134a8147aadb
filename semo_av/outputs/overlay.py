"""The recording again, with its sound, and a box and a label on each face. It streams, so memory stays flat."""

import importlib.util
import math
from collections.abc import Collection
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import PIL.Image
from PIL import ImageDraw, ImageFont

from semo_av.analysis.action_units import PRESENT, action_units
from semo_av.analysis.case_result import CaseResult
from semo_av.analysis.result import RecordingAnalysis
from semo_av.arrays import FloatArray, Image
from semo_av.batch.gathering import Progress
from semo_av.formats.storage import whole_file
from semo_av.media.frame import Frame
from semo_av.media.video import read_frames
from semo_av.media.writing import writing_excerpt
from semo_av.outputs.meshes import box_at, landmarks_at, sample_at
from semo_av.outputs.palette import INK, emotion_colours, ink_on, rgb
from semo_av.outputs.wording import clock, speaker_names
from semo_av.people.person import row_at

LONGEST_SIDE_PX = 1280
_MESH_COLOUR = (120, 255, 210)
_SUBPIXEL_BITS = 4
_NAMED_UNIT_LETTERS = 16
"""The room, in letter heights, that the longest unit takes with its name."""
_UNSCORED = "#FFFFFF"


class Painter:
    """Draws the verdicts that hold at a frame's time. ``layers`` may name ``mesh`` and ``units``."""

    def __init__(self, recording: RecordingAnalysis, layers: Collection[str] = ()) -> None:
        info, names = recording.tracks[0].case.info, speaker_names(recording.tracks)
        shrink = min(1.0, LONGEST_SIDE_PX / max(info.width, info.height))
        self.size = (max(2, 2 * round(info.width * shrink / 2)), max(2, 2 * round(info.height * shrink / 2)))
        self._letter_px = max(12, max(self.size) // 56)
        self._colours = emotion_colours(recording.method.emotions)
        self._people = list(zip(names if len(set(names)) > 1 else [""] * len(names), recording.tracks, strict=True))
        self._timed = info.kind == "video"
        self._layers = layers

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
            if (edges := box_at(person, frame.time_s)) is not None:
                box = (edges * (self.size * 2)).round().astype(int).tolist()
                if "mesh" in self._layers and (points := landmarks_at(person, frame)) is not None:
                    self._mesh(image, points[:, :2] * self.size / (frame.width, frame.height), box[2] - box[0])
                if "units" in self._layers:
                    self._units(image, result, frame.time_s, box)
                cv2.rectangle(image, box[:2], box[2:], rgb(colour), max(2, self._letter_px // 8))
                self._label(image, text, colour, box[0] - 1, box[1])
            elif verdict:
                unseen += 1
                self._label(image, text, colour, 0, round(1.5 * self._letter_px) * unseen)
        if self._timed:
            self._label(image, clock(math.floor(10 * frame.time_s + 1e-3) / 10), INK, *self.size)
        return image

    def _mesh(self, image: Image, points: FloatArray, width_px: int) -> None:
        radius = round(max(0.6, width_px / 200) * 2**_SUBPIXEL_BITS)
        for centre in ((points - 0.5) * 2**_SUBPIXEL_BITS).round().astype(int).tolist():
            cv2.circle(image, centre, radius, _MESH_COLOUR, cv2.FILLED, cv2.LINE_AA, _SUBPIXEL_BITS)

    def _units(self, image: Image, result: CaseResult, time_s: float, box: list[int]) -> None:
        """The units that are present, in a list on the side of the face that has more room."""
        face, row = result.scoring.face, sample_at(result.case.person, time_s)
        letter_px, bottom = max(10, 3 * self._letter_px // 4), box[1]
        named = max(box[0], self.size[0] - box[2]) > _NAMED_UNIT_LETTERS * letter_px
        for name, unit in action_units().items() if face else ():
            if face and (value := face.facs[name][row]) >= PRESENT:
                text = f"{name} {unit.name} {value:.1f}" if named else f"{name} {value:.1f}"
                height, width, _ = _tag(text, INK, letter_px).shape
                left, bottom = box[2] + 3 if box[0] + box[2] <= self.size[0] else box[0] - 3 - width, bottom + height
                self._label(image, text, INK, left, bottom, letter_px)

    def _label(self, image: Image, text: str, colour: str, left: int, bottom: int, letter_px: int = 0) -> None:
        if text:
            tag = _tag(text, colour, letter_px or self._letter_px)[: len(image), : image.shape[1]]
            top = min(max(bottom, len(tag)), len(image)) - len(tag)
            left = min(max(left, 0), image.shape[1] - tag.shape[1])
            image[top : top + len(tag), left : left + tag.shape[1]] = tag


def write_overlay_picture(path: Path, recording: RecordingAnalysis, layers: Collection[str] = ()) -> None:
    [frame] = read_frames(recording.tracks[0].case.info)
    with whole_file(path) as partial:
        PIL.Image.fromarray(Painter(recording, layers).paint(frame)).save(partial, "PNG")


def write_overlay(path: Path, recording: RecordingAnalysis, progress: Progress, layers: Collection[str] = ()) -> None:
    """H.264 and AAC in MP4, from the first trial's start to the last one's end. Each frame keeps its own time."""
    info, painter = recording.tracks[0].case.info, Painter(recording, layers)
    people = [result.scoring.person for result in recording.tracks]
    start_s, end_s = min(person.start_s for person in people), max(person.end_s for person in people)
    channels = {result.case.trial.channel for result in recording.tracks}
    with writing_excerpt(path, info, start_s, end_s) as excerpt:
        pictures = excerpt.pictures(painter.size, painter.paint, "veryfast")
        excerpt.store(pictures, excerpt.sound(channels.pop() if len(channels) == 1 else None), progress=progress)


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
