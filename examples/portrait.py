"""A still portrait that can be moved along its face mesh, for the demo and for tests."""

from typing import Self

import cv2
import numpy as np
from matplotlib import cbook
from scipy.spatial import Delaunay

from examples.face_moves import LOWER_INNER_LIP, UPPER_INNER_LIP, face_moves, turn
from semo_av.arrays import FloatArray, Image
from semo_av.face.geometry import head_axes
from semo_av.face.tracker import meshes_in_picture

_MESH_POINTS = 468  # The irises that follow them move with the eyes' pixels.
_OUTLINE = (10, 297, 284, 389, 454, 361, 397, 379, 400, 152, 176, 150, 172, 132, 234, 162, 54, 67)
_MOUTH_COLOUR, _TEETH_COLOUR = (60, 18, 22), (232, 208, 182)
_TEETH_HEIGHT = 0.11  # Of the eye distance.


class Portrait:
    """
    >>> portrait = Portrait.sample()
    >>> portrait.show(happiness=1, blink=0.5, yaw=10).shape
    (400, 360, 3)
    """

    def __init__(self, image: Image) -> None:
        self.image = image
        self.landmarks = meshes_in_picture(image)[0].landmarks.astype(float)
        eyes = self.landmarks[[[33, 133], [263, 362]]].mean(axis=1)
        self._eye_distance = float(np.linalg.norm(eyes[1] - eyes[0]))
        self._to_picture = head_axes(self.landmarks[None])[0] * self._eye_distance / 100
        self.moves = face_moves((self.landmarks - eyes.mean(axis=0)) @ np.linalg.inv(self._to_picture))
        self._source = self._with_surround(self.landmarks)
        # Shut lips may cross, so the triangles are laid on a mouth that is a little open.
        self._triangles = Delaunay(self._with_surround(self.posed(0.3 * self.moves["open"]))).simplices

    @classmethod
    def sample(cls) -> Self:
        """Grace Hopper, in the public-domain photograph (James S. Davis, US Navy) that matplotlib ships."""
        with cbook.get_sample_data("grace_hopper.jpg") as file:
            image = cv2.imdecode(np.frombuffer(file.read(), np.uint8), cv2.IMREAD_COLOR)
        return cls(cv2.cvtColor(image[10:410, 84:444], cv2.COLOR_BGR2RGB))

    def show(self, *, pitch: float = 0, yaw: float = 0, roll: float = 0, **amounts: float) -> Image:
        """The picture with some of `moves` made, each by its amount from 0 to 1, and the head turned by degrees."""
        shift = sum((amount * self.moves[name] for name, amount in amounts.items()), np.zeros((478, 3)))
        teeth = min(1, 0.3 + 2 * amounts.get("happiness", 0))
        return self.draw(turn(self.posed(shift), pitch, yaw, roll), teeth=teeth)

    def posed(self, shift: FloatArray) -> FloatArray:
        """The landmarks after a (478, 3) shift of the upright face, in % of the eye distance."""
        return self.landmarks + shift @ self._to_picture

    def draw(self, landmarks: FloatArray, *, teeth: float = 0.3) -> Image:
        """The picture with its face at ``landmarks``. Parted lips show the given share of the upper teeth."""
        target = self._with_surround(landmarks)
        height, width = self.image.shape[:2]
        owner = np.zeros((height, width), np.int32)
        depth = np.r_[landmarks[:_MESH_POINTS, 2], np.full(len(target) - _MESH_POINTS, 1e4)]
        corners = np.round(16 * target[self._triangles]).astype(np.int32)
        for index in np.argsort(-depth[self._triangles].mean(axis=1)):
            cv2.fillConvexPoly(owner, corners[index], int(index), shift=4)
        inverse = np.linalg.pinv(np.c_[target, np.ones(len(target))][self._triangles])
        affine = (inverse @ self._source[self._triangles]).astype(np.float32)[owner]
        y, x = np.indices((height, width, 1), np.float32)[:2]
        origin = x * affine[:, :, 0] + y * affine[:, :, 1] + affine[:, :, 2]
        image = cv2.remap(self.image, origin, None, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
        return self._paint_mouth(image, landmarks[:, :2], teeth)

    def _with_surround(self, landmarks: FloatArray) -> FloatArray:
        """The mesh, a ring around it that takes the hair and ears along, and the picture's fixed corners."""
        rest, moved = self.landmarks[list(_OUTLINE), :2], landmarks[list(_OUTLINE), :2]
        ring = rest + 0.5 * (rest - rest.mean(axis=0)) + 0.5 * (moved - rest)
        frame = np.array([(-1, -1), (2, -1), (2, 2), (-1, 2)]) * self.image.shape[1::-1]
        return np.vstack([landmarks[:_MESH_POINTS, :2], ring, frame])

    def _paint_mouth(self, image: Image, points: FloatArray, teeth: float) -> Image:
        upper, lower = points[list(UPPER_INNER_LIP)], points[list(LOWER_INNER_LIP)]
        parted = points[14, 1] - points[13, 1] - (self.landmarks[14, 1] - self.landmarks[13, 1])
        strength = np.clip(parted / (0.04 * self._eye_distance), 0, 1)
        teeth_edge = upper.copy()
        teeth_edge[:, 1] = np.minimum(lower[:, 1] - 1, upper[:, 1] + teeth * _TEETH_HEIGHT * self._eye_distance)
        for outline, colour in (
            (np.vstack([upper, lower[::-1]]), _MOUTH_COLOUR),
            (np.vstack([upper[1:-1] + np.array([0, 1]), teeth_edge[-2:0:-1]]), _TEETH_COLOUR),
        ):
            mask = np.zeros(image.shape[:2], np.uint8)
            cv2.fillPoly(mask, [np.round(16 * outline).astype(np.int32)], 255, shift=4)
            cover = cv2.GaussianBlur(mask, (0, 0), 0.01 * self._eye_distance) * np.float32(strength / 255)
            image = cv2.blendLinear(np.full_like(image, colour), image, cover, 1 - cover)
        return image
