"""How the two sides of the upper face differ, for one-sided action units."""

import math
from typing import TYPE_CHECKING

import numpy as np

from semo_av.arrays import FloatArray
from semo_av.extractor import Extractor

if TYPE_CHECKING:
    from semo_av.face.mesh import Mesh

_COLUMNS = ("inner_brow_height", "outer_brow_height", "lower_lid_height", "cheek_height")
FACE_SIDES = Extractor("sides", 1, "face frame", _COLUMNS, function="semo_av.face.sides:measure_sides", always=True)

_RIGHT_EYE, _LEFT_EYE = (33, 133), (263, 362)
# Each row is the way from the middle of some landmarks to the middle of others. After the face's two axes come the
# columns. A brow counts from its own eye's corner, so each is joined to the other's.
_WAYS = (
    (_RIGHT_EYE, _LEFT_EYE),
    ((10,), (2,)),
    ((285, 336, 133, 133), (55, 107, 362, 362)),
    ((276, 283, 293, 300, *[33] * 4), (46, 53, 63, 70, *[263] * 4)),
    ((373, 374, 380), (144, 145, 153)),
    ((280, 330, 347), (50, 101, 118)),
)
_WEIGHTS = np.array(
    [(np.bincount(end, minlength=478) - np.bincount(start, minlength=478)) / len(end) for start, end in _WAYS]
)
_WEIGHTS[2:4] *= 2


def measure_sides(mesh: "Mesh") -> FloatArray:
    """How much higher each part lies on the person's left than on their right, in % of the eye distance."""
    ways = _WEIGHTS @ mesh.landmarks
    (width2, shared, *across), (_, height2, *down) = (ways[:2] @ ways.T).tolist()
    lean = shared / width2
    scale = 100 / math.sqrt(width2 * (height2 - lean * shared))
    return np.array([(y - lean * x) * scale for x, y in zip(across, down, strict=True)], np.float16)
