"""Finding faces that are not yet followed, at the least cost: only where the picture has changed."""

import cmath
import math
from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np

from semo_av.face.mesh import REGION_MARGIN, Region
from semo_av.face.network import read_model
from semo_av.litert import Network
from semo_av.media.frame import Frame

View = tuple[int, int, int, int]
"""Left, top, right and bottom, in displayed pixels."""

_DETECTOR_PX, _CELL_PX = 192, 4
_SMALLEST_TILE_PX = 480
_TILE_OVERLAP = 1 / 6
_MOST_TILES_ACROSS = 12
_GLANCE_PX = 96
_GLANCES_PER_S, _GLANCES_ALONE_PER_S = 2, 5
_ROUNDING_S = 0.001
_OPENING_S = 2.1
_REST_S, _REST_ALONE_S = 1.3, 0.19
_CHANGED_LEVELS = 20
_CHANGED_PIXELS = 5
_MUCH_CHANGED = 0.12


@cache
def _detector() -> Network:
    return Network(read_model("face_detection/face_detection_full_range_sparse.tflite"))


def detect(frame: Frame, view: View, quarter_turns: int = 0) -> list[Region]:
    """Likely faces in one view, the likeliest first, by MediaPipe's full-range detector.

    It finds upright faces, so for those that lean clockwise by some quarter turns the view is turned back.
    """
    left, top, right, bottom = view
    zoom = max(right - left, bottom - top) / _DETECTOR_PX
    width, height = (max(1, round(length / zoom)) for length in (right - left, bottom - top))
    picture = np.full((_DETECTOR_PX, _DETECTOR_PX, 3), -1, np.float32)
    picture[:height, :width] += frame.rgb(view, (width, height)) * np.float32(2 / 255)
    guesses, log_odds = _detector()(np.rot90(picture, quarter_turns))
    # Each cell of a grid guesses a box's centre and size, and the two eyes, from its own centre.
    cells = np.flatnonzero(log_odds > 0)
    cells = cells[np.argsort(-log_odds[cells, 0], kind="stable")]
    rows, columns = np.divmod(cells, _DETECTOR_PX // _CELL_PX)
    guesses, weights = guesses[cells, :8], 1 / (1 + np.exp(-log_odds[cells, 0]))
    guesses[:, :2] += _CELL_PX * (np.column_stack([columns, rows]) + 0.5)
    regions, turn, middle = [], 1j**quarter_turns, zoom * _DETECTOR_PX / 2 * (1 + 1j)
    while len(guesses):
        same = np.hypot(*(guesses[:, :2] - guesses[0, :2]).T) <= abs(guesses[0, 2]) / 2
        x, y, wide, tall, x0, y0, x1, y1 = (zoom * np.average(guesses[same], 0, weights[same])).tolist()
        centre, eyes = (complex(x, y) - middle) * turn + middle, complex(x1 - x0, y1 - y0) * turn
        regions.append(
            Region(left + centre.real, top + centre.imag, REGION_MARGIN * max(wide, tall), cmath.phase(eyes))
        )
        guesses, weights = guesses[~same], weights[~same]
    return regions


def views(width: int, height: int) -> list[View]:
    """The whole picture, then overlapping tiles in which a small face is large enough to detect: six in 1080p."""
    side = max(_SMALLEST_TILE_PX, 2 * min(width, height) // 3)
    whole = (0, 0, width, height)
    if max(width, height) <= 1.25 * side:
        return [whole]

    def spans(length: int) -> list[tuple[int, int]]:
        if length <= 1.1 * side:
            return [(0, length)]
        count = min(_MOST_TILES_ACROSS, 1 + math.ceil((length - side) / (side * (1 - _TILE_OVERLAP)) - 0.01))
        return [
            (start, start + side) for start in (2 * (np.linspace(0, length - side, count) // 2)).astype(int).tolist()
        ]

    return [whole, *((left, top, right, bottom) for top, bottom in spans(height) for left, right in spans(width))]


def ticked(since_s: float, time_s: float, per_s: int) -> bool:
    """Whether a clock that ticks so often has done so between the two times."""
    return math.floor((time_s + _ROUNDING_S) * per_s) > (since_s + _ROUNDING_S) * per_s


class Lookout:
    """Decides when and where to run the detector.

    It glances at a thumbnail twice a second, and compares each view with how it looked when last searched,
    leaving out the faces being followed. Views that have changed much are searched at once, and those that have
    changed a little take turns. The first glance searches all that is not black.

    The glances keep to the clock, so that any frame rate finds a face by the same whole second, which numbers it.
    """

    def __init__(self, width: int, height: int) -> None:
        self.size = (width, height)
        self._shrink = _GLANCE_PX / max(width, height)
        self._glance_size = (max(1, round(self._shrink * width)), max(1, round(self._shrink * height)))
        black = np.zeros(self._glance_size[::-1], np.uint8)
        self._searched = dict.fromkeys(views(width, height), (-math.inf, black))
        self._glanced_s = -math.inf

    def _cells(self, box: Sequence[float]) -> tuple[slice, slice]:
        left, top, right, bottom = (max(0, round(edge * self._shrink)) for edge in box)
        return slice(top, bottom), slice(left, right)

    def due(self, frame: Frame, followed: Sequence[Region]) -> list[View]:
        """The views to search in this frame."""
        never_searched = all(when_s == -math.inf for when_s, _ in self._searched.values())
        if not (
            never_searched
            or ticked(self._glanced_s, frame.time_s, _GLANCES_PER_S if followed else _GLANCES_ALONE_PER_S)
        ):
            return []
        opening = frame.time_s < _OPENING_S and ticked(self._glanced_s, frame.time_s, 1)
        self._glanced_s = frame.time_s
        glance = np.asarray(cv2.cvtColor(frame.rgb(None, self._glance_size), cv2.COLOR_RGB2GRAY), np.uint8)
        unclaimed = np.ones(glance.shape, bool)
        for x, y, side, _ in followed:
            unclaimed[self._cells((x - side / 2, y - side / 2, x + side / 2, y + side / 2))] = False
        urgent, waiting = [], []
        for view, (when_s, before) in self._searched.items():
            changed = ((cv2.absdiff(glance, before) > _CHANGED_LEVELS) & unclaimed)[self._cells(view)]
            if changed.sum() < _CHANGED_PIXELS:
                continue
            if opening or when_s == -math.inf or changed.mean() > _MUCH_CHANGED:
                urgent.append(view)
            elif frame.time_s - when_s > (_REST_S if followed else _REST_ALONE_S):
                waiting.append((when_s, view))
        chosen = urgent or [view for _, view in sorted(waiting)[:1]]
        self._searched.update(dict.fromkeys(chosen, (frame.time_s, glance)))
        return chosen
