"""Synthetic masks, hands, dark glasses and other things, drawn over an upright grey face.

Points are complex numbers, and grey runs from 0 to 1. Each thing is a pair: its grey, and where it lies.
"""

from collections.abc import Callable
from typing import Any

import cv2
import numpy as np

from semo_av.face.sight import EYES, MOUTH, VIEW_PX

SIDE_PX = 2 * VIEW_PX
_JAW = [93, 132, 58, 172, 136, 149, 152, 378, 365, 397, 288, 361, 323]
_CHEEKS = [50, 280, 101, 330, 151, 195]

Random = np.random.Generator
Thing = tuple[Any, Any]


def _pixels(points: Any) -> Any:
    return np.stack([np.real(points), np.imag(points)], axis=-1).round().astype(np.int32)


def _at(picture: Any, points: Any) -> Any:
    x, y = _pixels(points).clip(0, SIDE_PX - 1).T
    return picture[y, x]


def _blank() -> Any:
    return np.zeros((SIDE_PX, SIDE_PX), np.float32)


def _near(random: Random, spread: float, size: int | None = None) -> Any:
    return random.normal(0, spread, size) + 1j * random.normal(0, spread, size)


def _clouds(random: Random, cells: int) -> Any:
    return cv2.resize(random.standard_normal((cells, cells), np.float32), (SIDE_PX, SIDE_PX), interpolation=2)


def cloth(random: Random) -> Any:
    """Plain, shaded, pleated or patterned."""
    grey = _blank() + random.uniform(0.02, 1)
    if random.random() < 0.2:
        return grey
    grey *= 1 + random.uniform(0, 0.2) * _clouds(random, 3) + random.uniform(0, 0.07) * _clouds(random, 8)
    if random.random() < 0.5:
        across = np.linspace(-1, 1, 9)
        sag, slope, depth = random.normal(2, 6), random.normal(0, 4), random.uniform(0.6, 1.2)
        for y in np.arange(random.uniform(0, 8), SIDE_PX, random.uniform(6, 14)):
            pleat = SIDE_PX / 2 * (1 + across) + 1j * (y - sag * across**2 + slope * across)
            cv2.polylines(grey, [_pixels(pleat)], False, float(grey.mean() * depth), int(random.integers(1, 3)))
    if random.random() < 0.25:
        grey += random.uniform(-0.5, 0.5) * (_clouds(random, int(random.integers(6, 30))) > random.uniform(0, 1.5))
    return grey


def mask(random: Random, face: Any, points: Any) -> Thing:
    """Worn over the nose, under it, or pulled down to the chin."""
    top = points[random.choice([6, 197, 195, 5, 2, 18, 199], p=[0.15, 0.25, 0.2, 0.1, 0.12, 0.08, 0.1])]
    jaw = points[_JAW]
    jaw = jaw + (jaw - jaw.mean()) * random.uniform(-0.15, 0.2)
    jaw = jaw.real + 1j * np.maximum(jaw.imag, top.imag + random.uniform(0, 10))
    outline = np.r_[top, jaw[:: random.choice([1, 2, 3])]]
    return cloth(random), cv2.fillPoly(_blank(), [_pixels(outline + _near(random, 1, len(outline)))], 1)


def _target(random: Random, points: Any) -> Any:
    return points[random.choice([13, 13, 13, 13, 13, 152, 132, 361, 159, 386, 168, 10])] + _near(random, 6)


def thing(random: Random, face: Any, points: Any) -> Thing:
    """A cup, a microphone or a sheet of paper."""
    centre = _target(random, points)
    box = ((centre.real, centre.imag), tuple(random.uniform(16, 70, 2)), random.choice([0, random.uniform(0, 180)]))
    if random.random() < 0.4:
        return cloth(random), cv2.ellipse(_blank(), box, 1, -1)
    return cloth(random), cv2.fillConvexPoly(_blank(), cv2.boxPoints(box).astype(np.int32), 1)


def hand(random: Random, face: Any, points: Any) -> Thing:
    """Open or a fist, in about the face's own tone, from below or from a side."""
    ahead = -1j * np.exp(1j * random.uniform(-1.9, 1.9))
    wide = random.uniform(6.5, 11)
    length, fan = wide * random.choice([1.5, 3, 4, 4.5]), random.uniform(0, 0.12) * random.choice([0.3, 1])
    knuckles = _target(random, points) - ahead * length * random.uniform(-0.2, 0.7)
    wrist = knuckles - ahead * 3.5 * wide
    thumb = ahead * np.exp(1j * random.choice([-1, 1]) * random.uniform(0.4, 0.9))
    limbs = [(wrist - 60 * ahead, wrist, 3 * wide), (wrist, wrist + 5 * wide * thumb, 1.1 * wide)]
    for place in random.permutation([-1.5, -0.5, 0.5, 1.5]):
        root = knuckles + 1j * ahead * place * wide * 0.95
        reach = ahead * np.exp(1j * (place * fan + random.normal(0, 0.03))) * length * random.uniform(0.85, 1.1)
        limbs.append((root - ahead * wide, root + reach * (1 - 0.1 * abs(place)), wide))
    palm = (wrist, knuckles - ahead * 1.6 * wide, 3.8 * wide)
    shade, where, crease = _blank() + 0.85, _blank(), random.uniform(0.35, 0.95)
    for limb in [*limbs, palm]:
        start, end = _pixels(np.array(limb[:2])).tolist()
        cv2.line(where, start, end, 1, round(limb[2]))
        for share, grey in ((1, 0.93 if limb is palm else crease), (0.75, (2 + crease) / 3), (0.4, 1.03)):
            cv2.line(shade, start, end, grey, round(share * limb[2]))
    light = 1 + random.uniform(0, 0.14) * _clouds(random, 4) + random.uniform(0, 0.05) * _clouds(random, 16)
    tone = np.median(_at(face, points[_CHEEKS])) * random.uniform(0.75, 1.3)
    return tone * light * cv2.GaussianBlur(shade, (0, 0), random.uniform(0.6, 1.8)), where


def glasses(random: Random, face: Any, points: Any) -> Thing:
    """Dark ones, or bare frames that hide nothing."""
    where, centres = _blank(), [points[eye].mean() + 1j * random.uniform(0, 2) for eye in EYES]
    wide = abs(centres[1] - centres[0]) * random.uniform(0.75, 1)
    size, fill = (wide, wide * random.uniform(0.6, 0.9)), int(random.choice([-1, -1, 1, 2, 3]))
    for centre in centres:
        cv2.ellipse(where, ((centre.real, centre.imag), size, 0), 1, fill)
    bridge = np.array([centres[0] + wide / 2, centres[1] - wide / 2]) - 2j
    cv2.polylines(where, [_pixels(bridge)], False, 1, 2)
    return random.uniform(0, 0.2) + random.uniform(0, 0.07) * _clouds(random, 10).clip(0), where


def draw(random: Random, face: Any, points: Any, kind: Callable[[Random, Any, Any], Thing]) -> tuple[Any, list[float]]:
    """The face with something before it, and the hidden shares of its more hidden eye and of its mouth."""
    grey, where = kind(random, face, points)
    hidden = [max(_at(where, points[eye]).mean() for eye in EYES), _at(where, points[MOUTH]).mean()]
    if kind is hand and random.random() < 0.3:  # It moves.
        streak = (int(random.integers(2, 12)), int(random.integers(1, 6)))
        grey, where = cv2.blur(grey, streak), cv2.blur(where, streak)
    shadow = np.roll(cv2.blur(where, (7, 7)), random.integers(-3, 4, 2), (0, 1)) * max(0, random.uniform(-0.2, 0.5))
    where = cv2.blur(where, (2, 2))
    return (face * (1 - shadow) * (1 - where) + grey * where).clip(0, 1).astype(np.float32), hidden
