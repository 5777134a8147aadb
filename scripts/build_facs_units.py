"""Refit the weights and thresholds in rules/facs/units.yaml. Its ramps, and the signs of its weights, are kept.

Run ``python -m scripts.build_facs_units DATA`` in the repository's root.
"""

import argparse
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from scripts.facs_material import COLUMN, POSES, SKIN, CodedFaces, ferplus, london
from semo_av.arrays import BoolArray, FloatArray
from semo_av.formats.storage import write_text
from semo_av.rules.loading import load_facs
from semo_av.rules.ruleset import Unit
from semo_av.rules.scoring import Readings
from semo_av.rules.writing import item_keys, to_yaml

_HEADING = """\
# The FACS action units. Each is the sum of its conditions, from 0 to 1. It is present from `present_from`, which the
# tables give as intensity 1; a sum of 1 is intensity 5. A ramp counts from the person's neutral face, in % of the
# distance between the eyes (skin lines in dB). A negative weight marks what mimics the unit or rules it out.
# scripts/build_facs_units.py fits the weights and thresholds; docs/methods/facs.md says on what.

"""
_PEAKS, _STILL = 6000, 1500
_FALSE_AT_REST, _FALSE_IN_MOTION = 0.015, 0.04
_USUAL_WEIGHT, _PULL, _LEAST_WEIGHT = 3.0, 3e-4, 0.01
"""Weights, in log odds, are drawn toward one value, so that like signs share the work whatever few cases suggest."""
_UPPER_FACE = (1, 2, 4, 5, 7)
_SMILE = 12
_DECIMALS = 2


@dataclass(frozen=True)
class Material:
    """Changes from rest. The peaks come with their units; the rest show none."""

    faces: CodedFaces
    peaks: FloatArray
    present: BoolArray
    rest: FloatArray
    turns: FloatArray
    blinks: FloatArray
    smiles: FloatArray


def gather(faces: CodedFaces, looks: dict[str, FloatArray], unposed: FloatArray) -> Material:
    rng = faces.rng
    peaks, present = map(np.vstack, zip(faces.from_codes(_PEAKS), faces.from_emotions(_PEAKS), strict=True))
    # Smooth skin, blur and a small picture hide the lines altogether.
    peaks[np.ix_(rng.random(len(peaks)) < 0.2, SKIN[1:])] = 0

    def changes(*names: str) -> FloatArray:
        rows = np.vstack([looks[name] - looks["neutral"] for name in names])
        return np.nan_to_num(rng.choice(rows, _STILL))

    turns = np.vstack([changes(*POSES), _real_turns(unposed, rng)]) + faces.drift(2 * _STILL) / 2
    # The mesh follows a warped picture's lids only part of the way, and real ones until they meet.
    blinks = changes("blink") * rng.uniform(1, 1.8, (_STILL, 1)) + faces.drift(_STILL) / 2
    upper, lower, opening = (COLUMN[name] for name in ("upper_lid_height", "lower_lid_height", "eye_opening"))
    blinks[:, upper] = rng.uniform(-9, -6, _STILL)
    blinks[:, opening] = blinks[:, upper] - blinks[:, lower]
    return Material(faces, peaks, present, faces.drift(2 * _STILL), turns, blinks, changes("smiling"))


def _real_turns(neutral: FloatArray, rng: np.random.Generator) -> FloatArray:
    """What the measures of different people's neutral faces do, on average, as their heads turn and tilt."""

    def design(yaw: FloatArray, pitch: FloatArray) -> FloatArray:
        return np.c_[np.abs(yaw), pitch.clip(min=0), pitch.clip(max=0), np.ones(len(yaw))]

    yaw, pitch = neutral[:, COLUMN["head_yaw"]], neutral[:, COLUMN["head_pitch"]]
    slopes = np.linalg.lstsq(design(yaw, pitch - np.median(pitch)), np.nan_to_num(neutral))[0]
    yaw, pitch = rng.normal(0, 18, _STILL), rng.normal(0, 9, _STILL)
    turns = design(yaw, pitch)[:, :-1] @ slopes[:-1]
    turns[:, COLUMN["head_yaw"]] = yaw
    return turns


def fit_unit(unit: Unit, material: Material) -> Unit:
    """A logistic regression whose weights keep their signs; then the threshold of best F1 that leaves rest alone."""
    number, faces = int(unit.keys.id[2:]), material.faces
    signs = np.sign([condition.weight for condition in unit.when])

    def truths(changes: FloatArray) -> FloatArray:
        return Readings(load_facs(), lambda name: changes[:, COLUMN[name]]).truths(unit.when, len(changes)) * signs

    coded = material.present[:, faces.units.index(number)]
    peaks, rest, turns, blinks = map(truths, (material.peaks, material.rest, material.turns, material.blinks))
    turned = truths(material.peaks[:: _PEAKS // _STILL] + material.turns)
    others = [other for other in faces.units if (other in _UPPER_FACE) != (number in _UPPER_FACE)]
    elsewhere = truths(np.vstack([faces.alone(other, 150) for other in others]))
    smiles = truths(material.smiles if number == _SMILE else material.smiles[:0])
    shown = np.vstack([peaks[coded], turned[coded[:: _PEAKS // _STILL]], smiles])
    absent = np.vstack([peaks[~coded], turned[~coded[:: _PEAKS // _STILL]], rest, turns, blinks, elsewhere])
    weights = _regress(shown, absent)
    # Most smiles in life are as slight as the London Set's, so these outnumber the posed ones.
    sums, slight = peaks @ weights, np.tile(smiles @ weights, 5)
    least = max(
        np.quantile(rest @ weights, 1 - _FALSE_AT_REST),
        *(np.quantile(rows @ weights, 1 - _FALSE_IN_MOTION) for rows in (turns, blinks)),
    )
    positive = np.r_[sums[coded], slight]
    thresholds = np.linspace(least, max(least, np.median(positive)), 50)
    hits, false = ((values[:, None] >= thresholds).sum(axis=0) for values in (positive, sums[~coded]))
    threshold = thresholds[np.argmax(hits / (hits + false + len(positive)))]
    top = max(np.quantile(positive, 0.99), 2.5 * threshold)
    scaled = np.maximum(weights / top, _LEAST_WEIGHT).round(_DECIMALS) * signs
    when = tuple(replace(one, weight=float(weight)) for one, weight in zip(unit.when, scaled, strict=True))
    keys = unit.keys.model_copy(update={"present_from": round(float(threshold / top), _DECIMALS)})
    return replace(unit, keys=keys, when=when)


def _regress(shown: FloatArray, absent: FloatArray) -> FloatArray:
    design = np.c_[np.vstack([shown, absent]), -np.ones(len(shown) + len(absent))]
    target = np.arange(len(design)) < len(shown)
    worth = np.where(target, np.sqrt(len(absent) / len(shown)), 1)
    worth /= worth.sum()

    def loss(weights: FloatArray) -> tuple[float, FloatArray]:
        odds, drift = design @ weights, np.r_[weights[:-1] - _USUAL_WEIGHT, 0]
        value = worth @ (np.logaddexp(0, odds) - target * odds) + _PULL * drift @ drift / 2
        return value, design.T @ (worth * (expit(odds) - target)) + _PULL * drift

    count = design.shape[1]
    return np.asarray(minimize(loss, np.full(count, _USUAL_WEIGHT), jac=True, bounds=[(0, None)] * count).x[:-1])


def write_units(material: Material, path: Path) -> None:
    facs = load_facs()
    units = [item_keys(fit_unit(facs.units[f"au{number}"], material), facs) for number in material.faces.units]
    write_text(path, _HEADING + to_yaml({"units": units}))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds face-shapes/, london/ and ferplus/")
    data = parser.parse_args().data
    unposed = ferplus(data, "train", ("neutral",), 4000)["neutral"]
    write_units(
        gather(CodedFaces.load(data, seed=0), london(data, held_out=False), unposed), Path("rules/facs/units.yaml")
    )
