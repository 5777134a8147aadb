"""One picture as it is displayed. Pixels are converted only where, and at the size that, they are asked for."""

import functools
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from semo_av.arrays import FloatArray, Image
from semo_av.media.colour import BT2020_TO_BT709

Box = tuple[float, float, float, float]


class Plane(NamedTuple):
    pixels: Any
    placement: FloatArray
    """A 3×3 matrix from displayed coordinates to those of `pixels`. Both count from the pixels' edges."""
    black: int = 0


@dataclass(frozen=True)
class Frame:
    time_s: float
    width: int
    """As displayed, and the same for every frame of a recording."""
    height: int
    planes: tuple[Plane, ...] = field(repr=False)
    """Y, U and V, or a single plane of RGB."""
    to_rgb: FloatArray | None = field(default=None, repr=False)
    hdr_curve: NDArray[np.uint8] | None = field(default=None, repr=False)

    def rgb(self, box: Box | None = None, size: tuple[int, int] | None = None) -> Image:
        """The part in `box` (left, top, right, bottom), scaled to `size` (width, height), as a new array.

        The box may have fractions of a pixel, and may reach beyond the picture, where it is black.
        """
        left, top, right, bottom = (0, 0, self.width, self.height) if box is None else box
        width, height = size or (max(1, round(right - left)), max(1, round(bottom - top)))
        window = np.array([[(right - left) / width, 0, left], [0, (bottom - top) / height, top], [0, 0, 1]])
        parts = [_sample(plane, window, width, height) for plane in self.planes]
        image: Any = parts[0] if self.to_rgb is None else cv2.transform(cv2.merge(parts), self.to_rgb)
        if self.hdr_curve is not None:
            image = cv2.transform(cv2.LUT(image, self.hdr_curve), BT2020_TO_BT709)
        return image


def _sample(plane: Plane, window: FloatArray, width: int, height: int) -> Any:
    """Crop, scale and turn a plane in one step."""
    (xx, xy, x0), (yx, yy, y0), _ = (plane.placement @ window).tolist()
    # Interpolation reads two pixels a side, so a larger reduction first averages blocks, lest fine detail alias.
    block = 1 << max(0, int(min(abs(xx + xy), abs(yx + yy)) / 1.25).bit_length() - 1)
    left, right = _covering(x0, x0 + xx * width + xy * height, block, plane.pixels.shape[1])
    top, bottom = _covering(y0, y0 + yx * width + yy * height, block, plane.pixels.shape[0])
    pixels = plane.pixels[top:bottom, left:right]
    if not pixels.size:
        return np.full((height, width, *pixels.shape[2:]), plane.black, np.uint8)
    for _ in range(block.bit_length() - 1):
        pixels = cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    if pixels.dtype != np.uint8:
        pixels = cv2.convertScaleAbs(pixels, alpha=1 / 4)
    matrix = np.array([[xx, xy, x0 - left + (xx + xy - block) / 2], [yx, yy, y0 - top + (yx + yy - block) / 2]]) / block
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    result = cv2.warpAffine(pixels, matrix, (width, height), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    across = _inside(x0, xx + xy, plane.pixels.shape[1])
    down = _inside(y0, yx + yy, plane.pixels.shape[0])
    (first_column, last_column), (first_row, last_row) = (across, down) if xx else (down, across)
    result[:first_row] = result[last_row:] = result[:, :first_column] = result[:, last_column:] = plane.black
    return result


def _covering(start: float, end: float, block: int, length: int) -> tuple[int, int]:
    """Whole blocks around a range, on a grid that stays put as the range moves."""
    first, last = int(min(start, end) // block) - 1, int(max(start, end) // block) + 2
    return max(first, 0) * block, max(min(last, length // block), 0) * block


def _inside(start: float, step: float, length: int) -> list[int]:
    """The range of output pixels that fall on the picture."""
    return sorted(max(0, round((edge - start) / step)) for edge in (0, length))


@functools.lru_cache(maxsize=64)
def placement(
    stored: tuple[float, float],
    shown: tuple[float, float],
    canvas: tuple[int, int],
    turn: tuple[int, ...] = (1, 0, 0, 1),
) -> FloatArray:
    """Where a plane of size `stored`, shown at size `shown`, lies when it is fitted into the middle of `canvas`.

    `turn` is a 2×2 matrix of signs, by rows, from displayed directions to stored ones.
    """
    zoom = min(canvas[0] / shown[0], canvas[1] / shown[1])
    linear = np.diag(stored) @ np.reshape(turn, (2, 2)) / (zoom * np.array(shown))
    shift = (np.array(stored) - linear @ canvas) / 2
    return np.vstack([np.column_stack([linear, shift]), [0, 0, 1]])
