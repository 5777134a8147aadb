"""Which rows of a study deserve a look before its figures are believed."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from semo_av.analysis.tables import Table
from semo_av.arrays import BoolArray

_ODD_LENGTH = 4
"""Times longer or shorter than the median trial."""
_LOW_COVERAGE = {"face": 0.6, "voice": 0.3}
"""As a share of the median trial's. People differ more in how much they speak than in how long they are in view."""
_HALF = 0.5
_FEWEST_TO_COMPARE = 3


class Concern(NamedTuple):
    weight: float
    text: str


def concerns_of(summary: Table, main: BoolArray) -> list[list[Concern]]:
    """For each row, the gravest first. Only the ``main`` rows, which are not bystanders', are held against the rest."""
    found: list[list[Concern]] = [[] for _ in main]
    for row, (status, message) in enumerate(zip(summary["status"], summary["message"], strict=True)):
        if status != "ok" and main[row]:
            found[row].append(Concern(100 if status == "error" else 50, message or "No evidence."))
        elif message:
            found[row].append(Concern(10, message))
    scored = main & (summary["status"] == "ok")
    if scored.any():
        for check in (_low_coverage, _odd_baseline, _odd_length):
            for row, concern in check(summary, scored):
                found[row].append(concern)
    return [sorted(own, reverse=True) for own in found]


def _low_coverage(summary: Table, scored: BoolArray) -> Iterator[tuple[int, Concern]]:
    for side, words in (("face", "The face is seen"), ("voice", "Speech is heard")):
        coverage = summary[f"{side}_coverage"]
        usual = np.median(coverage[scored])
        low = coverage < _LOW_COVERAGE[side] * usual
        if side == "face":
            low |= (coverage > 0) & (coverage < _HALF)
        for row in np.flatnonzero(scored & low).tolist():
            text = f"{words} {coverage[row]:.0%} of the time; the study's median is {usual:.0%}."
            yield row, Concern(20 + round(20 * (1 - coverage[row]), 2), text)


def _odd_baseline(summary: Table, scored: BoolArray) -> Iterator[tuple[int, Concern]]:
    for side in ("voice", "face"):
        kinds = summary[f"{side}_baseline"]
        for usual, _ in Counter(filter(None, kinds[scored])).most_common(1):
            for row in np.flatnonzero(scored & (kinds != usual) & kinds.astype(bool)).tolist():
                yield row, Concern(8, f"Its {side} baseline is '{kinds[row]}', where most are '{usual}'.")


def _odd_length(summary: Table, scored: BoolArray) -> Iterator[tuple[int, Concern]]:
    length_s = summary["end_s"] - summary["start_s"]
    usual_s = np.median(length_s[scored])
    odd = (length_s > _ODD_LENGTH * usual_s) | (length_s < usual_s / _ODD_LENGTH)
    for row in np.flatnonzero(scored & odd).tolist() if scored.sum() >= _FEWEST_TO_COMPARE else ():
        yield row, Concern(5, f"It lasts {length_s[row]:.1f} s; the study's median is {usual_s:.1f} s.")
