"""FACS action units for each frame of a face. They depend on the measures and the person's baseline alone."""

from collections.abc import Mapping
from dataclasses import fields, replace
from functools import cache, cached_property
from itertools import groupby
from operator import is_
from pathlib import Path

import numpy as np

from semo_av.analysis.pace import Pace
from semo_av.arrays import FloatArray
from semo_av.baseline.face import population_centres
from semo_av.baseline.norms import Norms
from semo_av.baseline.personal import Baseline
from semo_av.baseline.sides import resting_sides
from semo_av.emotions import NEUTRAL
from semo_av.face.catalog import APPEARANCE_MEASURES, MEASURE_NAMES, MEASURES
from semo_av.face.extractors import FACE_MEASURES
from semo_av.face.sides import FACE_SIDES
from semo_av.face.track import FaceTrack
from semo_av.people.person import Person
from semo_av.rules.checking import facs_subjects
from semo_av.rules.conditions import subjects_of
from semo_av.rules.loading import load_facs
from semo_av.rules.ruleset import RAW, SIDES, Unit
from semo_av.rules.scoring import Readings

PRESENT, STRONGEST = 1, 5
"""The intensity from which a unit is present, and the top of its scale."""
_DECIMALS = 3
_BOTH_SIDES_SEEN_DEG = 25
_NORM_FIELDS = [field.name for field in fields(Norms)]
_USUAL_FACE_HEIGHT = 184
_UPRIGHT = {name for name, unit, _ in MEASURES if unit.endswith("eye distance") and not name.endswith(("width", "gap"))}
_SKIN = {measure.name for measure in APPEARANCE_MEASURES}


@cache
def action_units(*, sides: bool = False) -> dict[str, Unit]:
    """By the names that rules use: ``AU12``, or with ``sides``, ``AU12_left``."""
    return {name: unit for name, unit in facs_subjects(load_facs().units).items() if ("_" in name) == sides}


def facs_column(name: str) -> str:
    """
    >>> facs_column("AU1"), facs_column("AU12_left")
    ('au01', 'au12_left')
    """
    number, bar, side = name.removeprefix("AU").partition("_")
    return f"au{number:0>2}{bar}{side}"


class ActionUnits:
    """Intensities from 0 to 5, worked out when first asked for. A unit is missing where its part is not seen."""

    def __init__(
        self, track: FaceTrack, person: Person, baseline: Baseline, relative: Mapping[str, FloatArray]
    ) -> None:
        """``relative`` is the track's distance from ``baseline``, and serves if the units take no other."""
        self._track, self._person, self._baseline, self._relative = track, person, baseline, relative

    def __getitem__(self, name: str) -> FloatArray:
        return (self.sides if "_" in name else self.intensities)[name]

    @cached_property
    def intensities(self) -> dict[str, FloatArray]:
        return self._read(action_units(), {"": self._cues})

    @cached_property
    def sides(self) -> dict[str, FloatArray]:
        """Each unit's own definition, on the measures of one side."""
        cues = self._cues
        return self._read(action_units(sides=True), {side: self._one_side(cues, side) for side in SIDES})

    @cached_property
    def _pace(self) -> Pace:
        return Pace(self._track, self._person, load_facs())

    @property
    def _cues(self) -> dict[str, FloatArray]:
        baseline, measures = self._baseline.adapted(_own_baseline), self._track.measures
        relative = baseline.relative_face(measures) if baseline else self._relative
        raw = {RAW + name: values for name, values in zip(MEASURE_NAMES, measures.T, strict=True)}
        # Lengths count in eye distances, so a picture that is squeezed sideways magnifies every upright movement.
        stretch = np.nan_to_num((raw[RAW + "face_height"] - relative["face_height"]) / _USUAL_FACE_HEIGHT, nan=1)
        return {name: values / stretch if name in _UPRIGHT else values for name, values in relative.items()} | raw

    def _read(self, units: Mapping[str, Unit], cues: Mapping[str, Mapping[str, FloatArray]]) -> dict[str, FloatArray]:
        """``cues`` are by side. Units that are held alike are filtered together, which saves a short clip much time."""

        def holding(name: str) -> tuple[float, float]:
            return units[name].keys.held_s, units[name].keys.held_speaking_s

        readings = {side: Readings(load_facs(), own.__getitem__) for side, own in cues.items()}
        hidden = next(iter(readings.values())).reliability("face") == 0
        found: dict[str, FloatArray] = dict.fromkeys(units, np.empty(0))
        for _, group in groupby(sorted(units, key=holding), holding):
            names = list(group)
            values = np.array([_where_seen(units[name], readings[name.partition("_")[2]]) for name in names])
            values[:, hidden] = np.nan
            for name, held in zip(names, self._pace.held(units[names[0]], values), strict=True):
                found[name] = intensity(units[name], held)
        return found

    def _one_side(self, cues: dict[str, FloatArray], side: str) -> dict[str, FloatArray]:
        sign = 1 if side == "left" else -1
        stored = self._track.extracted.get(FACE_SIDES.name, np.full((1, len(FACE_SIDES.columns)), np.nan, np.float32))
        inner, outer, lid, cheek = sign / 2 * (stored - self._baseline.adapted(resting_sides)).T
        corner = sign / 2 * cues["lip_corner_tilt"]
        shifts = {
            "inner_brow_height": inner,
            "mid_brow_height": (inner + outer) / 2,
            "outer_brow_height": outer,
            "brow_slant": inner - outer,
            "lower_lid_height": lid,
            "cheek_height": cheek,
            "lip_corner_height": corner,
            "lip_curve": corner,
        }
        hidden = np.where(np.abs(cues[RAW + "head_yaw"]) < _BOTH_SIDES_SEEN_DEG, 0, np.nan).astype(np.float32)
        own = {name: cues[name] + shift + hidden for name, shift in shifts.items()}
        return cues | own | {"lip_corner_tilt": 2 * sign * corner.clip(min=0)}


def intensity(unit: Unit, values: FloatArray) -> FloatArray:
    """From a unit's value, 0 to 1, to the FACS scale."""
    scale = np.interp(values, (0, unit.keys.present_from, 1), (0, PRESENT, STRONGEST))
    return scale.round(_DECIMALS).astype(np.float32)


def facs_columns(units: ActionUnits | None) -> dict[str, FloatArray]:
    """The tables' columns, with a row for each frame: intensities, then presence, then the sides."""
    whole = units.intensities if units else dict.fromkeys(action_units(), np.empty(0))
    sides = units.sides if units else dict.fromkeys(action_units(sides=True), np.empty(0))
    return (
        {facs_column(name): values for name, values in whole.items()}
        | {f"{facs_column(name)}_present": np.floor(values).clip(max=PRESENT) for name, values in whole.items()}
        | {facs_column(name): values for name, values in sides.items()}
    )


def _where_seen(unit: Unit, readings: Readings) -> FloatArray:
    """The skin's lines only add to a unit, and small faces lack them. Every other sign of it must be seen."""
    signs = subjects_of(condition for condition in unit.when if condition.weight > 0) - _SKIN
    return np.where(np.isnan(sum(readings[name] for name in signs)), np.nan, readings[unit.keys.id.casefold()])


@cache
def _shipped_norms() -> Norms:
    return Norms.load(Path(__file__).parents[1] / "baseline" / "face_norms.json", FACE_MEASURES)


def _own_baseline(baseline: Baseline) -> Baseline | None:
    """With the shipped norms, whatever a model folder or an older rule set brings. `None` if nothing changes."""
    ours, theirs = vars(_shipped_norms()), vars(baseline.face_norms)
    own = [_calmest_picture(person) for person in baseline.own] if baseline.face_kind != "given" else baseline.own
    if all(map(is_, own, baseline.own)) and all(np.array_equal(ours[name], theirs[name]) for name in _NORM_FIELDS):
        return None
    return replace(baseline, face_norms=_shipped_norms(), own=own)


def _calmest_picture(person: Person) -> Person:
    """A posed sequence stands for its most neutral picture. Its mean lies half way to the peak."""
    track, norms = person.face, _shipped_norms()
    if person.timed or not track or not 1 < len(track.time_s) <= load_facs().settings["longest_posed_sequence"]:
        return person
    frames = track.measures[:, norms.positions(FACE_MEASURES)]
    moves = np.nan_to_num(frames - population_centres(norms, frames))
    distances = (moves @ norms.precisions[0][norms.states.index(NEUTRAL)] * moves).sum(axis=1)
    calmest = np.lexsort((distances, track.upper_covered | track.lower_covered))[0]
    return replace(person, face=track.select(np.arange(len(frames)) == calmest))
