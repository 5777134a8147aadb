"""From a video's coded colours to ordinary RGB. Colour spaces and transfer curves are numbered as in ITU-T H.273."""

import functools

import numpy as np
from numpy.typing import NDArray

from semo_av.arrays import FloatArray

BT2020_TO_BT709 = np.array([[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]])
"""Exact for linear light. On coded values it is close for colours as mild as skin."""

_PQ, _HLG = 16, 18


@functools.cache
def yuv_to_rgb(colorspace: int, full_range: bool) -> FloatArray:
    """The 3×4 matrix for a colour space. An untagged picture is BT.601, as in FFmpeg."""
    weights = {1: (0.2126, 0.0722), 4: (0.30, 0.11), 7: (0.212, 0.087), 9: (0.2627, 0.0593), 10: (0.2627, 0.0593)}
    red, blue = weights.get(colorspace, (0.299, 0.114))
    green = 1 - red - blue
    linear = np.array(
        [
            [1, 0, 2 * (1 - red)],
            [1, -2 * blue * (1 - blue) / green, -2 * red * (1 - red) / green],
            [1, 2 * (1 - blue), 0],
        ]
    )
    if not full_range:
        linear *= (255 / 219, 255 / 224, 255 / 224)
    return np.column_stack([linear, -linear @ (0 if full_range else 16, 128, 128)])


@functools.cache
def hdr_curve(transfer: int) -> NDArray[np.uint8] | None:
    """A table from the high-dynamic-range values that phones record to ordinary ones; `None` for ordinary video."""
    coded = np.linspace(0, 1, 256)
    # Light is a share of the reference white of ITU-R BT.2408: 75% in HLG, and 203 cd/m² in PQ.
    if transfer == _HLG:
        scene = np.where(coded <= 0.5, coded**2 / 3, (np.exp((coded - 0.55991073) / 0.17883277) + 0.28466892) / 12)
        light = (scene / 0.265) ** 1.2
    elif transfer == _PQ:
        root = coded ** (1 / 78.84375)
        light = (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578125) * 1e4 / 203
    else:
        return None
    rolled_off = light / (1 + light**3) ** (1 / 3)
    return np.round(255 * rolled_off ** (1 / 2.4)).astype(np.uint8)
