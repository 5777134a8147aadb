"""A manifest's ``face_at`` cell, which names a face by where it is. Unlike a number, that holds under any settings."""

import re
from collections.abc import Iterable
from typing import NamedTuple

_MOST_PLACES = 200


class FacePlace(NamedTuple):
    x: float
    y: float
    """In fractions of the picture, from its top left."""
    time_s: float


def parse_places(text: str) -> tuple[FacePlace, ...]:
    """Several places, joined with ``+``, are faces that are one person. Raises `ValueError`.

    >>> parse_places("0,27 0,41 3,5 + 0.3, 0.4, 61")
    (FacePlace(x=0.27, y=0.41, time_s=3.5), FacePlace(x=0.3, y=0.4, time_s=61.0))
    """
    parts = text.split("+") if text.strip() else []
    if len(parts) > _MOST_PLACES:
        raise ValueError(f"face_at joins {len(parts)} places; the limit is {_MOST_PLACES}")
    return tuple(map(_place, parts))


def places_cell(places: Iterable[FacePlace]) -> str:
    """
    >>> places_cell([FacePlace(0.2712, 0.41, 3.5), FacePlace(0.3, 0.4, 61)])
    '0.27 0.41 3.50 + 0.30 0.40 61.00'
    """
    return " + ".join("{:.2f} {:.2f} {:.2f}".format(*place) for place in places)


def _place(text: str) -> FacePlace:
    words = re.split(r",?\s+|;\s*", text.strip())
    numbers = [word.replace(",", ".") for word in (words if words[1:] else words[0].split(","))]
    if len(numbers) == 3 and all(re.fullmatch(r"\d{1,6}\.?\d*|\.\d+", number) for number in numbers):
        place = FacePlace(*map(float, numbers))
        if max(place.x, place.y) <= 1:
            return place
    raise ValueError(
        f"face_at '{text.strip()}' is not a place; write how far across and how far down the picture the face is, "
        "each from 0 to 1, and at which second, such as 0.25 0.4 12"
    )
