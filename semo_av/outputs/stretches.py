"""A timeline as people read it: neighbouring segments of one emotion are one, and a long one is its shares of time."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from semo_av.analysis.tables import Table

LONG_S = 8.0
"""A trial longer than this holds more than one sentence or expression, so no one emotion heads it."""
_LONGEST_PAUSE_S = 10.0
_LEAST_SHARE = 0.005


class Stretch(NamedTuple):
    segments: slice
    start_s: float
    end_s: float
    emotion: str | None
    weights: np.ndarray
    """Each segment's share of the stretch's scored time."""
    confidence: float
    certain: bool
    """Whether most of its time is."""


def stretches_of(segments: Table) -> list[Stretch]:
    """Join neighbours of one emotion, across short pauses too. A user's own segments with a text stay apart."""
    emotion, start_s, end_s, own = (segments[name] for name in ("emotion", "start_s", "end_s", "annotation"))
    apart = (emotion[1:] != emotion[:-1]) | (start_s[1:] - end_s[:-1] > _LONGEST_PAUSE_S)
    firsts = np.flatnonzero(np.r_[True, apart | own[1:].astype(bool) | own[:-1].astype(bool)])[: len(emotion)].tolist()
    stretches, sure = [], is_certain(segments)
    for rows in map(slice, firsts, [*firsts[1:], len(emotion)]):
        seconds = end_s[rows] - start_s[rows]
        weights = seconds / seconds.sum()
        confidence, certain = weights @ segments["confidence"][rows], weights @ sure[rows] > 0.5
        stretches.append(
            Stretch(rows, start_s[rows][0], end_s[rows][-1], emotion[rows][0], weights, confidence, certain)
        )
    return stretches


def is_certain(table: Table) -> np.ndarray:
    return table["certain"] != 0


def heading_shares(row: Mapping[str, Any]) -> dict[str, float]:
    """Of a summary row that is long: its emotions' shares of time, the largest first. Of a short one, nothing."""
    if not row["end_s"] - row["start_s"] > LONG_S:
        return {}
    shares = {name[2:]: row[f"share_{name[2:]}"] for name in row if name[:2] == "p_" and f"share_{name[2:]}" in row}
    shown = (emotion for emotion, share in shares.items() if share >= _LEAST_SHARE)
    return {emotion: shares[emotion] for emotion in sorted(shown, key=lambda emotion: -shares[emotion])}


def uncertain_share(segments: Table) -> float:
    """Of the time that has a verdict."""
    seconds = (segments["end_s"] - segments["start_s"]) * segments["emotion"].astype(bool)
    return float(seconds @ ~is_certain(segments) / (seconds.sum() or 1))
