"""What landmarks cannot show: teeth, and lines in the skin.

Each is read in a small patch that follows the face, and is a ratio to the skin beside it, so that neither the
light, the skin's tone nor the face's size matters. Only the green channel is read: lips and tongue are dark in
it, and a grey picture has it too.
"""

import cv2
import numpy as np

from semo_av.arrays import FloatArray, Image

VERSION = 1

_SMALLEST_EYE_DISTANCE_PX = 24
_DARKEST_SKIN = 12

_MOUTH_COLUMNS, _MOUTH_ROWS = 12, 12
_BRIDGE_COLUMNS, _BRIDGE_ROWS = 20, 32


def _patch(crop: Image, origin: FloatArray, across: FloatArray, down: FloatArray, size: tuple[int, int]) -> FloatArray:
    """The green of a parallelogram, given by one corner and two sides, resampled to ``size`` (columns, rows)."""
    step_x, step_y = across / size[0], down / size[1]
    to_crop = np.array([step_x, step_y, origin + (step_x + step_y - 1) / 2]).T
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(crop, to_crop, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)[:, :, 1].astype(np.float32)


def measure_appearance(crop: Image, landmarks: FloatArray) -> FloatArray:
    """The `catalog.APPEARANCE_MEASURES` of one face, whose (478, 3) landmarks are in the pixels of ``crop``.

    They are NaN where the face is too small or too dark to show them.
    """
    points = landmarks[:, :2]
    across = (points[263] + points[362] - points[33] - points[133]) / 2
    eye_distance = float(np.hypot(*across))
    down = np.array([-across[1], across[0]])
    bridge = _patch(crop, points[168] - 0.2 * across - 0.34 * down, 0.4 * across, 0.64 * down, (20, 32))
    skin = float(bridge.mean())
    if eye_distance < _SMALLEST_EYE_DISTANCE_PX or skin < _DARKEST_SKIN:
        return np.full(3, np.nan)
    gap = points[14] - points[13]
    mouth = _patch(crop, points[13] - 0.18 * across, 0.36 * across, gap, (_MOUTH_COLUMNS, _MOUTH_ROWS))
    pale = float(np.clip((mouth / skin - 0.5) / 0.3, 0, 1).mean())
    teeth = 100 * pale * max(float(gap @ down), 0) / eye_distance**2
    wrinkles = np.abs(bridge[17:-4] + bridge[21:] - 2 * bridge[19:-2]).mean()
    furrows = np.abs(bridge[:12, 2:-6] + bridge[:12, 6:-2] - 2 * bridge[:12, 4:-4]).mean()
    return np.array([teeth, 100 * wrinkles / skin, 100 * furrows / skin])
