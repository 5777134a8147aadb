"""Recordings of several people, pieced together from the Javanese clips, so that who is where and who speaks is known.

A scene is a series of turns. In each, one clip plays with its sound, and the others in view hold their last frame.
"""

import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import av
import cv2
import numpy as np

from semo_av.media.audio import read_samples
from semo_av.media.info import SAMPLE_RATE_HZ
from semo_av.media.probe import probe
from semo_av.media.video import read_frames

FPS = 30
_PAUSE_FRAMES = 15
_COLUMNS = slice(40, 320)

Seats = dict[int, tuple[float, float, float]]
"""For each person in view, from back to front: the left and top of their picture, and its zoom."""


@dataclass(frozen=True)
class Scene:
    size: tuple[int, int]
    speakers: tuple[int, ...]
    seats: Callable[[float], Seats]
    """The seats at a time that is counted in turns."""
    listeners_mime: bool = False
    """Listeners play a clip of their own without its sound."""
    casts: int | None = 5
    """How many random ones to try; `None` for every pair of people."""
    gestures: bool = False
    """The first person sways, and a drawn hand of their own colour wanders before them."""


def _gallery(columns: int, count: int, step: tuple[int, int], zoom: float) -> Seats:
    return {n: (20 + step[0] * (n % columns), step[1] * (n // columns), zoom) for n in range(count)}


def _crossing(turn: float) -> Seats:
    across = 600 * float(np.interp(turn, [1, 2, 4, 5], [0, 1, 1, 0]))
    return {0: (20 + across, 40, 1), 1: (620 - across, 60, 1)}


def _coming_and_going(turn: float) -> Seats:
    """The second person enters late, and the first leaves and comes back to another seat."""
    first = np.interp(turn, [2, 2.4, 3.6, 3.61, 4], [20, -300, -300, 980, 660])
    return {0: (float(first), 60, 1), 1: (340, float(np.interp(turn, [0.6, 1], [380, 60])), 1)}


_CUTS = (0, 1, 0, 2, 1, 2, 0)
SCENES = {
    "three side by side": Scene((960, 360), (0, 1, 2, 1, 0, 2), lambda _: _gallery(3, 3, (310, 0), 1)),
    "cuts between three, in one seat": Scene((640, 360), _CUTS, lambda turn: {_CUTS[int(turn)]: (140, 0, 1.3)}),
    "cuts between two, every pair": Scene(
        (360, 360), (0, 1, 0, 1), lambda turn: {int(turn) % 2: (0, 0, 1.3)}, casts=None
    ),
    "cuts between two, beside a third": Scene(
        (640, 360), (0, 1, 2, 1), lambda turn: {int(turn) % 2: (20, 0, 1), 2: (330, 0, 1)}
    ),
    "two who cross twice": Scene((960, 360), (1, 0, 0, 1, 0, 1), _crossing),
    "late entry, leaving, coming back": Scene((960, 360), (0, 1, 1, 1, 0, 1), _coming_and_going),
    "an interviewer off camera": Scene((640, 360), (1, 0, 1, 0, 0, 1), lambda _: {0: (140, 0, 1.3)}),
    "80-pixel faces in 1080p": Scene((1920, 1080), (0, 1, 2, 0), lambda _: _gallery(2, 3, (1150, 600), 1.1), casts=2),
    "a gallery of nine in 1080p": Scene(
        (1920, 1080), tuple(range(9)), lambda _: _gallery(3, 9, (640, 360), 1.3), casts=2
    ),
    "two whose mouths both move": Scene(
        (640, 360), (0, 1, 1, 0, 1, 0), lambda _: _gallery(2, 2, (310, 0), 1), listeners_mime=True, casts=15
    ),
    "a split screen, with gestures": Scene(
        (640, 360), (0, 0, 1, 0, 0), lambda _: _gallery(2, 2, (310, 0), 1), casts=10, gestures=True
    ),
}


@dataclass(frozen=True)
class Truth:
    speaker: np.ndarray
    """For each frame."""
    boxes: np.ndarray
    """Shape (frames, people, 4): each person's picture, in pixels; NaN where it is absent or black."""


@functools.lru_cache(maxsize=12)
def _clip(path: Path) -> tuple[list[np.ndarray], np.ndarray]:
    info = probe(path)
    return [frame.rgb()[:, _COLUMNS] for frame in read_frames(info)], np.concatenate(list(read_samples(info)))


def _paste(canvas: np.ndarray, picture: np.ndarray, left: float, top: float, zoom: float) -> list[float]:
    picture = cv2.resize(picture, None, fx=zoom, fy=zoom)
    x, y, (height, width) = round(left), round(top), picture.shape[:2]
    target = canvas[max(y, 0) : max(y + height, 0), max(x, 0) : max(x + width, 0)]
    target[:] = picture[max(-y, 0) :, max(-x, 0) :][: target.shape[0], : target.shape[1]]
    return [x, y, x + width, y + height] if picture.max() > 40 and target.size > picture.size / 2 else [np.nan] * 4


def _gesturing(picture: np.ndarray, turn: float) -> np.ndarray:
    height, width = picture.shape[:2]
    skin = np.median(picture[120:150, 125:155], axis=(0, 1))
    sway = cv2.getRotationMatrix2D((width / 2, height), 9 * np.sin(7 * turn), 1)
    picture = cv2.warpAffine(picture, sway, (width, height), borderMode=cv2.BORDER_REPLICATE)
    # The hand rests at either end of its sweep, for over a second each time.
    x, y = 125 + 70 * np.sin(11 * turn) * np.cos(2 * turn), 170 - np.clip(160 * np.sin(4.4 * turn - 2), -120, 65)
    for finger in range(4):
        ends = (round(x + 13 * finger - 20), round(y + 4 * finger)), (round(x + 11 * finger - 30), height)
        for thickness, light in ((16, 0.75), (11, 1.1)):
            cv2.line(picture, *ends, (skin * light).tolist(), thickness)
    return picture


def _play(scene: Scene, clips: list[list[Path]]) -> Iterator[tuple[np.ndarray, np.ndarray, int, np.ndarray]]:
    """Each frame's picture, sound, speaker and boxes. `clips` lists each person's, in the order to use them."""
    shown = [_clip(own.pop())[0][-1] for own in clips]
    for turn, speaker in enumerate(scene.speakers):
        movers = range(len(clips)) if scene.listeners_mime else [speaker]
        playing = {person: _clip(clips[person].pop()) for person in movers}
        count = len(playing[speaker][0]) + _PAUSE_FRAMES
        sound = np.zeros(count * SAMPLE_RATE_HZ // FPS, np.float32)
        sound[: len(playing[speaker][1])] = playing[speaker][1]
        for index, samples in enumerate(np.array_split(sound, count)):
            for person, (pictures, _) in playing.items():
                shown[person] = pictures[min(index, len(pictures) - 1)]
            canvas = np.full((*scene.size[::-1], 3), 150, np.uint8)
            boxes = np.full((len(clips), 4), np.nan)
            for person, seat in scene.seats(turn + index / count).items():
                gestures = scene.gestures and person == 0
                picture = _gesturing(shown[person], turn + index / count) if gestures else shown[person]
                boxes[person] = _paste(canvas, picture, *seat)
            yield canvas, samples, speaker, boxes


def compose(path: Path, scene: Scene, clips: list[list[Path]]) -> Truth:
    speakers, boxes = [], []
    written = 0
    with av.open(path, "w") as output:
        video = output.add_stream("libx264", rate=FPS, options={"preset": "ultrafast", "crf": "23", "g": "60"})
        video.width, video.height = scene.size
        audio = output.add_stream("aac", rate=SAMPLE_RATE_HZ, layout="mono")
        for picture, samples, speaker, frame_boxes in _play(scene, clips):
            planes = cv2.cvtColor(picture, cv2.COLOR_RGB2YUV_I420)
            output.mux(video.encode(av.VideoFrame.from_ndarray(planes, format="yuv420p")))
            block = av.AudioFrame.from_ndarray(samples[None], format="flt", layout="mono")
            block.rate, block.pts = SAMPLE_RATE_HZ, written
            written += len(samples)
            output.mux(audio.encode(block))
            speakers.append(speaker)
            boxes.append(frame_boxes)
        output.mux([*video.encode(), *audio.encode()])
    return Truth(np.array(speakers), np.array(boxes))
