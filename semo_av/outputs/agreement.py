"""Time-aligned agreement between two timelines of labels: Cohen's kappa with seconds in place of items."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from semo_av.arrays import FloatArray, IntArray
from semo_av.emotions import canonical_emotion
from semo_av.errors import InputError, UsageError
from semo_av.formats.annotations import Annotation, in_order, row_annotation
from semo_av.formats.sheets import Row, read_sheet
from semo_av.people.person import row_at

_COLUMNS = {"start": ("start_s",), "end": ("end_s",)}
_MOST_LABELS = 200


@dataclass(frozen=True)
class Agreement:
    labels: tuple[str, ...]
    seconds: FloatArray
    """Shape (labels, labels): the time that the coder gave the row's label and semo-av the column's."""
    coder_only_s: float
    """Time that the coder labelled and that has no verdict."""
    uncoded_s: float
    """Time with a verdict that the coder did not label."""

    @property
    def kappa(self) -> float | None:
        return _kappa(self.seconds)

    @property
    def observed(self) -> float:
        """The share of the compared time in which the labels are the same."""
        return float(np.trace(self.seconds) / self.seconds.sum())

    def label_kappa(self, label: str) -> float | None:
        """For one label against all the others together."""
        own = np.array(self.labels) == label
        sides = np.array([own, ~own], float)
        return _kappa(sides @ self.seconds @ sides.T)

    def as_json(self) -> dict[str, Any]:
        return {
            "format": "semo-av agreement",
            "format_version": 1,
            "kappa": self.kappa,
            "observed": self.observed,
            "compared_s": round(float(self.seconds.sum()), 6),
            "coder_only_s": round(self.coder_only_s, 6),
            "uncoded_s": round(self.uncoded_s, 6),
            "labels": self.labels,
            "label_kappas": [*map(self.label_kappa, self.labels)],
            "seconds": self.seconds.round(6).tolist(),
        }


def compare(
    ours: Sequence[Annotation], coder: Sequence[Annotation], *, gaps: str | None = None, renamed: Mapping[str, str] = {}
) -> Agreement:
    """Compare the time that both label, exactly, with no grid. ``gaps`` is a label for what the coder left blank."""
    renamed = {canonical_emotion(label): canonical_emotion(emotion) for label, emotion in renamed.items()}
    cuts = np.unique([time_s for annotation in (*ours, *coder) for time_s in annotation[:2]])
    middle_s, length_s = (cuts[:-1] + cuts[1:]) / 2, np.diff(cuts)
    our_labels, their_labels = ([canonical_emotion(item.text) for item in side] for side in (ours, coder))
    their_labels = [renamed.get(label, label) for label in their_labels]
    blank = canonical_emotion(gaps or "")
    labels = ["", *sorted({*our_labels, *their_labels, blank} - {""})]
    if len(labels) > _MOST_LABELS:
        raise InputError(f"the tier holds {len(set(their_labels))} different texts, so it is not one of emotions")
    columns, rows = _codes(ours, our_labels, labels, middle_s), _codes(coder, their_labels, labels, middle_s)
    seconds = np.zeros((len(labels), len(labels)))
    np.add.at(seconds, (np.where((rows == 0) & (columns > 0), labels.index(blank), rows), columns), length_s)
    both = seconds[1:, 1:]
    if not both.any():
        raise InputError("there is no time that both it and the results label")
    used = np.flatnonzero((both + both.T).sum(axis=0))
    kept = tuple(labels[index + 1] for index in used)
    return Agreement(kept, both[used][:, used], float(seconds[1:, 0].sum()), float(seconds[0, 1:].sum()))


def find_segments_file(results: Path) -> Path:
    """A run's folder will do where it holds a single recording."""
    if not results.is_dir():
        return results
    found = list(results.glob("segments.csv")) or sorted(results.glob("*/segments.csv"))
    if len(found) != 1:
        cause = f"name one recording's folder, such as {found[0].parent}" if found else "it holds no segments.csv"
        raise UsageError(f"{results}: {cause}")
    return found[0]


def read_verdicts(
    path: Path, column: str, *, track: int | None = None, person: str | None = None, voice_track: int | None = None
) -> tuple[list[Annotation], Path | None]:
    """One person's segments from a segments.csv, and the recording that they are of."""
    rows = read_sheet(path, _COLUMNS, "start")
    if rows and column not in rows[0].cells:
        raise InputError(f"{path}: it has no column '{column}', so it is not a segments.csv of semo-av")
    asked = {"person": person, "track": track, "speaker": voice_track}
    wanted = [row for row in rows if all(one is None or row.cells.get(name) == str(one) for name, one in asked.items())]
    if rows and not _is_one_person(wanted):
        cause = "it holds several people" if wanted else "it holds no such person"
        raise UsageError(f"{path}: {cause}; choose from: {', '.join(dict.fromkeys(map(_options_for, rows)))}")
    placed = [row_annotation(row, column) for row in wanted]
    return in_order(placed), Path(rows[0].cells.get("path", "")) if rows else None


def _who(row: Row) -> tuple[str, str, str]:
    """A name, a face's number and, for someone who is not seen, a voice's."""
    person, track, speaker = (row.cells.get(name, "") for name in ("person", "track", "speaker"))
    return person, track, "" if track else speaker


def _is_one_person(rows: Sequence[Row]) -> bool:
    """A person's trials without a face are still that person's, but two people in one trial are two."""
    people, in_trials = set(map(_who, rows)), {(row.cells.get("row"), _who(row)) for row in rows}
    return len({who for who in people if who[1]} or people) == 1 and len(dict(in_trials)) == len(in_trials)


def _options_for(row: Row) -> str:
    options = zip(("--person", "--track", "--voice-track"), _who(row), strict=True)
    return " ".join(f"{option} {value}" for option, value in options if value) or "no option"


def _codes(annotations: Sequence[Annotation], texts: list[str], labels: list[str], time_s: FloatArray) -> IntArray:
    start_s, end_s = np.array([annotation[:2] for annotation in annotations], float).reshape(-1, 2).T
    return np.array([*map(labels.index, texts), 0])[row_at(start_s, end_s, time_s)]


def _kappa(seconds: FloatArray) -> float | None:
    """`None` where both give one and the same label throughout, so that chance alone explains the agreement."""
    shares = seconds / seconds.sum()
    chance = float(shares.sum(axis=0) @ shares.sum(axis=1))
    return None if math.isclose(chance, 1) else (float(np.trace(shares)) - chance) / (1 - chance)
