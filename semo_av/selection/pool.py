"""A measured pool of recordings, and which of them a person should label next."""

import math
import re
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from semo_av.analysis.case import Case
from semo_av.analysis.method import Method
from semo_av.analysis.tables import Table
from semo_av.arrays import BoolArray, FloatArray, IntArray
from semo_av.batch.gathering import Progress
from semo_av.batch.options import Options
from semo_av.emotions import EMOTIONS, canonical_emotion
from semo_av.errors import InputError, UsageError
from semo_av.formats.face_at import places_cell
from semo_av.formats.manifest import Trial, path_cell
from semo_av.models.active import UNLABELLED, Learner, Strategy, entropy, margin, pick
from semo_av.models.reduction import UNITS, Reduction
from semo_av.selection.table import centred_by_person, measure_table
from semo_av.training.dataset import MOST_EMOTIONS, Dataset, Listing
from semo_av.training.verdicts import judge

MOST_TRIALS = 20_000
_ALWAYS = ("path", "person", "emotion")
_GROUPS = {"voice": ("voice",), "face": (UNITS,), "both": ("voice", UNITS)}


def identity(trial: Trial) -> tuple[Hashable, ...]:
    """What makes two rows, of one manifest or of two, the same stretch of the same person."""
    span = round(trial.start_s, 3), round(trial.end_s, 3)
    return trial.path.resolve(), *span, *_choice_cells(trial).values()


def parse_emotions(text: str) -> list[str]:
    """A list as people type it. Spaces part only words that we know, since `very calm` may be one emotion.

    >>> parse_emotions("Happy; sad / angry neutral, very calm, joy")
    ['happiness', 'sadness', 'anger', 'neutral', 'very calm']
    """
    names = []
    for part in re.split(r"[,;/|\t\n，、；]", text):
        words = [canonical_emotion(word) for word in part.split()]
        names += words if set(words) <= set(EMOTIONS) else [canonical_emotion(" ".join(part.split()))]
    return list(dict.fromkeys(names))


def with_labels(listing: Listing, labelled: Sequence[Trial]) -> Listing:
    """Each distinct row once. A labelled trial gives its label to the pool's row, or joins the pool if it is new."""
    rows: dict[Hashable, Trial] = {}
    for trial in (*listing.trials, *(trial for trial in labelled if trial.label)):
        known = rows.setdefault(identity(trial), trial)
        if known.label and trial.label and known.label != trial.label:
            raise InputError(f"{trial.path}: it is labelled both {known.label} and {trial.label}; remove one label")
        rows[identity(trial)] = replace(known, label=known.label or trial.label)
    if len(rows) > MOST_TRIALS:
        raise InputError(f"{listing.path}: the pool has {len(rows):,} rows; the limit is {MOST_TRIALS:,}")
    return Listing(listing.path, tuple(replace(trial, row=row) for row, trial in enumerate(rows.values(), 1)))


def pool_points(blocks: Sequence[FloatArray], people: np.ndarray, fitted_on: BoolArray) -> FloatArray:
    """Standard scores about each person's mean. Every block weighs the same, and a row's length is about 1."""
    centred = [centred_by_person(values, people) for values in blocks]
    return np.hstack([Reduction.standardising(x[fitted_on])(x) / math.sqrt(x.shape[1] * len(blocks)) for x in centred])


@dataclass(frozen=True)
class Suggestions:
    rows: IntArray
    """Among the pool's cases, the most useful first."""
    emotions: Sequence[str]
    chances: FloatArray


@dataclass(frozen=True)
class LabelPool:
    dataset: Dataset
    """Only the cases that have speech or a face."""
    learner: Learner
    opinions: Mapping[str, FloatArray]
    """For each emotion that the starting method knows, its log score of each case."""
    left_out: int

    @classmethod
    def measure(cls, listing: Listing, method: Method, options: Options, progress: Progress | None = None) -> Self:
        # The labels are to say how common each emotion is in the pool, so no prior does.
        options, method = replace(options, needs=method.ensemble.needs), replace(method, asked_prior="balanced")
        table = measure_table(listing, _GROUPS[options.modality], options, progress).without_empty()
        seen = np.any([block.seen for block in table.blocks.values()], axis=0)
        dataset = replace(table.dataset.select(seen[table.dataset.positions]), failures=table.dataset.failures)
        points = pool_points([block.values[seen] for block in table.blocks.values()], dataset.people, seen[seen])
        opinions = dict(zip(method.emotions, np.nan_to_num(judge(dataset, method).scores()).T, strict=True))
        return cls(dataset, Learner(points, seen[seen]), opinions, int((~seen).sum()))

    def suggest(
        self,
        labels: np.ndarray,
        offered: Collection[str],
        strategy: Strategy,
        count: int | None,
        threshold: float | None = None,
        skipped: Collection[int] = (),
    ) -> Suggestions:
        """Learn from ``labels``, one for each case and empty where there is none, and rank the other cases."""
        emotions = sorted({*offered, *labels.tolist()} - {""})
        if not 2 <= len(emotions) <= MOST_EMOTIONS:
            raise UsageError(f"labelling takes 2 to {MOST_EMOTIONS} emotions, and there are {len(emotions)}")
        unknown = np.full(len(labels), np.nan)
        opinions = np.column_stack([self.opinions.get(emotion, unknown) for emotion in emotions])
        classes = np.where(labels == "", UNLABELLED, np.searchsorted(emotions, labels))
        chances = self.learner.chances(opinions, classes)
        is_open = (labels == "") & ~np.isin(np.arange(len(labels)), list(skipped))
        if threshold is not None:
            is_open &= entropy(chances) >= threshold
        rows = np.flatnonzero(is_open)
        rows = rows[pick(self.learner.points[rows], chances[rows], strategy, count or len(rows))]
        return Suggestions(rows, emotions, chances[rows])

    def table(self, found: Suggestions, manifest: Path | None, *, guesses: bool = False) -> Table:
        """The content of ``manifest``, whose emotion column is there to be filled in. A guess would sway the label."""
        cases = [self.dataset.cases[row] for row in found.rows]
        cells = [manifest_cells(case, manifest) for case in cases or self.dataset.cases[:1]]
        guessed = {"predicted": np.array(found.emotions, object)[found.chances.argmax(axis=1)]}
        guessed |= {f"p_{emotion}": column for emotion, column in zip(found.emotions, found.chances.T, strict=True)}
        ours: Table = {
            "rank": np.arange(1, len(cases) + 1),
            "entropy": entropy(found.chances),
            "margin": margin(found.chances),
            **(guessed if guesses else {}),
            "row": np.arange(1, len(cases) + 1),
        }
        names = dict.fromkeys(name for row in cells for name, text in row.items() if text or name in _ALWAYS)
        theirs = {name: np.array([row.get(name) or None for row in cells[: len(cases)]], object) for name in names}
        return {f"manifest_{name}" if name in ours else name: column for name, column in theirs.items()} | ours


def manifest_cells(case: Case, manifest: Path | None) -> dict[str, str]:
    """The case as an unlabelled row of that manifest. Without one, paths are absolute."""

    def cell(path: Path) -> str:
        return path_cell(path.resolve(), manifest.resolve()) if manifest else path.resolve().as_posix()

    trial = case.trial
    neutral = cell(trial.neutral) if isinstance(trial.neutral, Path) else trial.neutral or ""
    return {
        "path": cell(trial.path),
        "person": trial.person,
        "emotion": "",
        "start": f"{trial.start_s:.3f}" if trial.start_s or trial.end_s < math.inf else "",
        "end": f"{trial.end_s:.3f}" if trial.end_s < math.inf else "",
        **_choice_cells(trial),
        "speakers": cell(trial.speakers) if isinstance(trial.speakers, Path) else str(trial.speakers or ""),
        "neutral": neutral if isinstance(neutral, str) else "{:.3f}-{:.3f}".format(*neutral),
        **trial.columns,
    }


def _choice_cells(trial: Trial) -> dict[str, str]:
    """Those that say which of the recording's people is meant."""
    return {
        "face_track": "+".join(map(str, filter(None, (trial.track, *trial.joined)))),
        "face_at": places_cell(trial.face_at),
        "voice_track": "+".join(map(str, filter(None, (trial.speaker, *trial.joined_speakers)))),
        "audio_channel": str(trial.channel or ""),
        "audio_track": str(trial.audio_track or ""),
    }
