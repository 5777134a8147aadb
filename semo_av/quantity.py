"""The description of one measured quantity, for rules, explanations and the codebook."""

from typing import NamedTuple


class Quantity(NamedTuple):
    name: str
    unit: str
    meaning: str
