"""A labelled manifest, and its trials after the measuring stage."""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, compress
from pathlib import Path

import numpy as np
import pandas as pd

from semo_av.analysis.case import Case, Failure
from semo_av.analysis.face_evidence import FaceReading
from semo_av.analysis.voice_evidence import VoiceReading
from semo_av.arrays import BoolArray, IntArray
from semo_av.batch.gathering import Progress, gather
from semo_av.batch.inputs import Scope, collect_trials
from semo_av.batch.options import Options
from semo_av.errors import InputError
from semo_av.formats.manifest import Trial
from semo_av.media.discovery import is_session
from semo_av.training.corpus_names import READERS
from semo_av.training.folds import Fold
from semo_av.training.where import rows_where

MOST_EMOTIONS = 50
_OUR_COLUMNS = ("row", "fold", "condition", "predicted", "predicted_everyday", "confidence")


@dataclass(frozen=True)
class Listing:
    """The rows of a manifest that a run uses. Rows with no label are not scored, but can help to set a baseline."""

    path: Path
    trials: tuple[Trial, ...]

    @cached_property
    def table(self) -> pd.DataFrame:
        """The manifest as text, under its own column names. What is empty is missing."""
        rows = [
            {"path": trial.name, "person": trial.person, "emotion": trial.label, **trial.columns}
            for trial in self.trials
        ]
        return pd.DataFrame(rows, dtype="str").replace("", np.nan)

    def scored(self) -> pd.DataFrame:
        """The labelled rows, as the first columns of a predictions table. The index is the trial's position."""
        table = self.table.rename(columns=carried_name)
        table.insert(0, "row", [trial.row for trial in self.trials])
        table.insert(2, "start", [trial.start_s for trial in self.trials])
        table.insert(3, "end", [trial.end_s if trial.end_s < math.inf else np.nan for trial in self.trials])
        return table[table["emotion"].notna()]

    @property
    def has_labels(self) -> bool:
        return any(trial.label for trial in self.trials)

    def require_labels(self) -> None:
        if not self.has_labels and self.path.is_dir():
            raise InputError(
                f"{self.path}: a folder has no labels; list it with 'semo-av manifest', and give that file"
            )
        if not self.has_labels:
            raise InputError(f"{self.path}: no row has a label; a manifest needs the columns 'path' and 'emotion' here")

    def named_people(self) -> list[str]:
        for trial in self.trials:
            if not trial.person:
                raise InputError(
                    f"{self.path}: '{trial.name}' has no person. Training needs one in every row, "
                    "so that nobody is both trained and tested on."
                )
        return [trial.person for trial in self.trials]


@dataclass(frozen=True)
class Dataset:
    """The trials that could be measured. Each has one case: the face and voice that its label is about."""

    cases: tuple[Case, ...]
    positions: IntArray
    """Each case's place in the listing."""
    options: Options
    failures: tuple[str, ...] = ()
    faces: tuple[FaceReading | None, ...] = ()
    """Each case's action units, where `verdicts.with_faces_read` has kept them."""
    voices: tuple[VoiceReading | None, ...] = ()
    """Likewise its cues, while a method is trained."""

    @cached_property
    def labels(self) -> np.ndarray:
        return np.array([case.trial.label for case in self.cases], str)

    @cached_property
    def people(self) -> np.ndarray:
        return np.array([case.trial.person for case in self.cases], str)

    @cached_property
    def emotions(self) -> tuple[str, ...]:
        return tuple(sorted(set(self.labels.tolist()) - {""}))

    def select(self, mask: BoolArray) -> "Dataset":
        cases, faces, voices = (tuple(compress(each, mask)) for each in (self.cases, self.faces, self.voices))
        return Dataset(cases, self.positions[mask], self.options, faces=faces, voices=voices)  # type: ignore[arg-type]

    def split(self, folds: Sequence[Fold]) -> list[tuple["Dataset", "Dataset"]]:
        """Each fold's training and test parts. One stretch of a recording under two names is one person in both."""
        parts = [(self.select(fold.train[self.positions]), self.select(fold.test[self.positions])) for fold in folds]
        for fold, (train, test) in zip(folds, parts, strict=True):
            trained, tested = _contents(train.cases), _contents(test.cases)
            if shared := [key for key in trained if key in tested]:
                raise InputError(
                    f"{trained[shared[0]]} and {tested[shared[0]]} are the same recording, so fold {fold.name} would "
                    "be tested on what it was trained on; remove one, or give both the same person"
                )
        return parts


def _contents(cases: Sequence[Case]) -> dict[Hashable, str]:
    return {
        case.content: f"'{case.trial.name}' (person {case.trial.person})"
        for case in cases
        if case.person.face or case.person.voice
    }


def carried_name(column: str) -> str:
    """A manifest's column steps aside for one of ours."""
    return f"manifest_{column}" if column in _OUR_COLUMNS or column.startswith("p_") else column


def read_listing(path: Path, scope: Scope, where: Sequence[str] = (), *, labelled: bool = True) -> Listing:
    trials = []
    for item in collect_trials([path], scope):
        if isinstance(item, Failure):
            raise InputError(item.message)
        trials.append(item)
    keep = rows_where(Listing(path, tuple(trials)).table, where)
    listing = Listing(path, _told_apart(list(compress(trials, keep))))
    if labelled:
        listing.require_labels()
    if (emotions := listing.table["emotion"].nunique()) > MOST_EMOTIONS:
        raise InputError(f"{path}: the emotion column has {emotions} different labels; the limit is {MOST_EMOTIONS}")
    return listing


def corpus_of(trial: Trial) -> str:
    return trial.columns.get("corpus", "").casefold()


def _told_apart(trials: Sequence[Trial]) -> tuple[Trial, ...]:
    """Each public corpus numbers its own people. Where a number recurs, it becomes ``emodb:03``."""
    corpora = defaultdict(set)
    for trial in trials:
        corpora[trial.person].add(corpus_of(trial))
    return tuple(
        replace(trial, person=f"{corpus_of(trial)}:{trial.person}")
        if trial.person and corpus_of(trial) in READERS and len(corpora[trial.person] - {""}) > 1
        else trial
        for trial in trials
    )


def measure(
    listing: Listing,
    options: Options,
    progress: Progress | None = None,
    *,
    labelled: bool = True,
    for_sessions: Options | None = None,
) -> Dataset:
    """Run the measuring stage of `analyze`. A trial that fails is left out, and so will have no answer.

    Unless it is ``labelled``, the listing is a pool in which every trial counts, with a label or without. A live
    session keeps no sound, so less can be asked of it: ``for_sessions``.
    """
    trials = [trial for trial in listing.trials if trial.label or options.baseline == "adapted" or not labelled]
    apart = [bool(for_sessions) and is_session(trial.path) for trial in trials]
    groups = chain(
        gather(list(compress(trials, np.logical_not(apart))), options, progress),
        gather(list(compress(trials, apart)), for_sessions) if for_sessions and any(apart) else (),
    )
    cases, failures = {}, {}
    for item in chain.from_iterable(groups):
        if isinstance(item, Failure):
            failures[item.trial.row] = item.message
        elif item.identified:
            cases[item.trial.row] = item
        else:
            kind, column = ("shows several faces", "face") if item.track else ("holds several voices", "voice")
            advice = f"say which one the label is about in a {column}_track column"
            failures.setdefault(item.trial.row, f"{item.trial.path}: it {kind}; {advice}")
    messages = tuple(dict.fromkeys(message for row, message in sorted(failures.items()) if row not in cases))
    if not any(case.trial.label or not labelled for case in cases.values()):
        advice = "If the manifest's paths start from another folder, name it with --root."
        raise InputError(
            "\n".join([f"{listing.path}: no {'labelled ' * labelled}trial could be read. {advice}", *messages[:3]])
        )
    positions = [position for position, trial in enumerate(listing.trials) if trial.row in cases]
    return Dataset(tuple(cases[listing.trials[at].row] for at in positions), np.array(positions), options, messages)
