"""The columns that a study's report can compare, and their names in words."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from semo_av.analysis.action_units import action_units, facs_column
from semo_av.analysis.columns import RELATIVE_CUES, unit_column
from semo_av.analysis.method import Method
from semo_av.outputs.palette import emotion_colours

_RATE = "_per_min"


class Measure(NamedTuple):
    column: str
    name: str
    kind: Literal["affect", "share", "probability", "facs", "unit", "present", "rate", "cue"]
    colour: str | None = None


def measures_among(columns: Iterable[str], method: Method) -> list[Measure]:
    """Those of a table's columns that are worth comparing, the most wanted first."""
    names, colours = list(columns), emotion_colours(method.emotions)
    measures = [
        Measure("valence", "valence", "affect"),
        Measure("arousal", "arousal", "affect"),
        *(Measure(f"share_{emotion}", emotion, "share", colour) for emotion, colour in colours.items()),
        *(Measure(f"p_{emotion}", emotion, "probability", colour) for emotion, colour in colours.items()),
        *(Measure(facs_column(key), f"{key} {unit.name}", "facs") for key, unit in action_units().items()),
        *(Measure(unit_column(key), f"{unit.name} ({key})", "unit") for key, unit in method.rules.face_units.items()),
        *(Measure(f"{facs_column(key)}_present", f"{key} present", "present") for key in action_units()),
        *(Measure(name, f"{name.removesuffix(_RATE)} episodes", "rate") for name in names if name.endswith(_RATE)),
        *(Measure(f"{cue}_rel", cue.replace("_", " "), "cue") for cue in RELATIVE_CUES),
    ]
    present = set(names)
    return [measure for measure in measures if measure.column in present]
