"""The columns that a study's report can compare, and their names in words."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from semo_av.analysis.columns import RELATIVE_CUES, unit_column
from semo_av.analysis.method import Method
from semo_av.outputs.palette import emotion_colours

_FACS_COLUMN = re.compile(r"au(\d\d)")


class Measure(NamedTuple):
    column: str
    name: str
    kind: Literal["affect", "share", "probability", "facs", "unit", "cue"]
    colour: str | None = None


def measures_among(columns: Iterable[str], method: Method) -> list[Measure]:
    """Those of a table's columns that are worth comparing, the most wanted first."""
    names, colours = list(columns), emotion_colours(method.emotions)
    measures = [
        Measure("valence", "valence", "affect"),
        Measure("arousal", "arousal", "affect"),
        *(Measure(f"share_{emotion}", emotion, "share", colour) for emotion, colour in colours.items()),
        *(Measure(f"p_{emotion}", emotion, "probability", colour) for emotion, colour in colours.items()),
        *(Measure(name, f"AU{int(unit[1])}", "facs") for name in names if (unit := _FACS_COLUMN.fullmatch(name))),
        *(Measure(unit_column(key), f"{unit.name} ({key})", "unit") for key, unit in method.rules.face_units.items()),
        *(Measure(f"{cue}_rel", cue.replace("_", " "), "cue") for cue in RELATIVE_CUES),
    ]
    present = set(names)
    return [measure for measure in measures if measure.column in present]
