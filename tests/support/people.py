"""Synthetic people: the sample portrait, and versions of it in other colours, placed on a canvas."""

import functools

import cv2
import numpy as np

from examples.portrait import Portrait
from semo_av.media.video import frame_from_array


@functools.cache
def portrait():
    return Portrait.sample()


@functools.cache
def person(number, **moves):
    """Person 0 is the portrait. The others have its face, mirrored or not, in a hood of their own colour."""
    picture = portrait().show(**moves) if moves else portrait().image
    if not number:
        return picture
    face = np.zeros(picture.shape[:2], np.uint8)
    cv2.fillConvexPoly(face, cv2.convexHull(portrait().landmarks[:, :2].astype(np.int32)), 1)
    hood = [(230, 225, 215), (40, 90, 200), (60, 170, 60)][number - 1]
    return np.where(face[..., None], picture, np.uint8(hood))


def scene(size, *placed):
    """A grey canvas with each (picture, left, top, zoom) pasted in turn; a picture may hang over the edge."""
    canvas = np.full((size[1], size[0], 3), 120, np.uint8)
    for picture, left, top, zoom in placed:
        small = cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
        shift = np.float32([[1, 0, round(left)], [0, 1, round(top)]])
        cv2.warpAffine(small, shift, size, canvas, cv2.INTER_NEAREST, cv2.BORDER_TRANSPARENT)
    return canvas


def frames(pictures, fps=10, first=0):
    return [frame_from_array(picture, (first + index) / fps) for index, picture in enumerate(pictures)]
