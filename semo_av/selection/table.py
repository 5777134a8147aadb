"""Measuring a listing into a row of features for each trial."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from semo_av.analysis.case import Case
from semo_av.analysis.method import load_method
from semo_av.analysis.tables import Table
from semo_av.analysis.unit_features import unit_features, unit_names
from semo_av.arrays import BoolArray, FloatArray
from semo_av.batch.gathering import Progress
from semo_av.batch.options import Options
from semo_av.errors import InputError, SemoError, UsageError, unknown
from semo_av.fusion import Modality
from semo_av.measuring.measurements import Request
from semo_av.measuring.run import measure_all
from semo_av.media.discovery import is_session
from semo_av.models.reduction import UNITS
from semo_av.rules.loading import load_rules
from semo_av.training.dataset import Dataset, Listing, measure
from semo_av.training.verdicts import scorings
from semo_av.voice import smile
from semo_av.voice.extractors import HPS, SMILE
from semo_av.voice.groups import OWN_GROUPS, VOICE_GROUPS, VoiceGroup
from semo_av.voice.measures import VoiceMeasures

GROUPS = (*VOICE_GROUPS, UNITS)
OUR_GROUPS = (*OWN_GROUPS, UNITS)


class Block(NamedTuple):
    names: tuple[str, ...]
    values: FloatArray
    """A row for each trial of the listing; NaN where there is nothing to measure."""

    @property
    def seen(self) -> BoolArray:
        return np.asarray(np.isfinite(self.values).any(axis=1))


@dataclass(frozen=True)
class FeatureTable:
    listing: Listing
    dataset: Dataset
    blocks: Mapping[str, Block]

    def joined(self) -> Block:
        """Every group's columns, each once."""
        names = [name for block in self.blocks.values() for name in block.names]
        first = np.sort(np.unique(names, return_index=True)[1])
        values = np.hstack([block.values for block in self.blocks.values()])
        return Block(tuple(names[at] for at in first), values[:, first] if len(first) < len(names) else values)

    def without_empty(self) -> "FeatureTable":
        """Sound files have no action units, and pictures no pitch."""
        if not (blocks := {name: block for name, block in self.blocks.items() if block.seen.any()}):
            raise InputError(f"{self.listing.path}: no speech and no face was found to take these features from")
        return replace(self, blocks=blocks)

    def columns(self) -> Table:
        """As the file has them: what the trial is, the manifest's other columns, and then the features."""
        block, trials = self.joined(), self.listing.trials
        status = np.full(len(trials), "error", object)
        status[self.dataset.positions] = np.where(block.seen[self.dataset.positions], "ok", "no_evidence")
        table = {
            "path": np.array([trial.name for trial in trials], object),
            "person": np.array([trial.person or None for trial in trials], object),
            "emotion": np.array([trial.label or None for trial in trials], object),
            "start": np.array([trial.start_s for trial in trials]),
            "end": np.array([trial.end_s if trial.end_s < math.inf else np.nan for trial in trials]),
            "row": np.array([trial.row for trial in trials]),
            "status": status,
        }
        for name in dict.fromkeys(name for trial in trials for name in trial.columns):
            cells = np.array([trial.columns.get(name) or None for trial in trials], object)
            table[f"manifest_{name}" if name in table or name in block.names else name] = cells
        return table | dict(zip(block.names, block.values.T, strict=True))


def parse_groups(given: Iterable[str]) -> tuple[str, ...]:
    """Names, each of which may be a list with commas."""
    groups = tuple(dict.fromkeys(name.strip().casefold() for text in given for name in text.split(",")))
    for name in groups:
        if name not in GROUPS:
            raise UsageError(f"{unknown('group', name, GROUPS)} The groups are {', '.join(GROUPS)}.")
        if name in smile.SETS:
            smile.installed_version()
    return groups


def group_names(group: str) -> tuple[str, ...]:
    return unit_names(load_rules("default")) if group == UNITS else VOICE_GROUPS[group].names


def measure_table(
    listing: Listing, groups: Sequence[str], options: Options, progress: Progress | None = None
) -> FeatureTable:
    """Labelled or not, each trial is measured as `analyze` measures it, and through the same cache."""
    modality: Modality = "voice" if UNITS not in groups else "both" if len(groups) > 1 else "face"
    options = replace(options, modality=modality)
    needs = (*options.needs, *([HPS] if "pitch" in groups else []))
    dataset = measure(listing, replace(options, needs=needs), progress, labelled=False, for_sessions=options)
    rows, failures = _smile_rows(dataset, [name for name in groups if name in smile.SETS], progress)
    if UNITS in groups:
        method = load_method(model="none")
        rows[UNITS] = [unit_features(scoring.face, method.rules) for scoring in scorings(dataset, method)]
    blocks = {}
    for name in groups:
        names = group_names(name)
        values = np.full((len(listing.trials), len(names)), np.nan, np.float32)
        found = rows[name] if name in rows else (_voice_row(case, VOICE_GROUPS[name]) for case in dataset.cases)
        for position, row in zip(dataset.positions, found, strict=True):
            values[position] = row
        blocks[name] = Block(names, values)
    return FeatureTable(listing, replace(dataset, failures=(*dataset.failures, *failures)), blocks)


def _voice_row(case: Case, group: VoiceGroup) -> FloatArray | float:
    voice = case.person.voice
    return mean_by_length(group.read(voice, case.person.extracted), voice) if voice else math.nan


def mean_by_length(values: FloatArray, voice: VoiceMeasures) -> FloatArray:
    """One row from a row for each utterance."""
    lengths_s = voice.end_s - voice.start_s
    known_s = lengths_s @ np.isfinite(values)
    return lengths_s @ np.nan_to_num(values) / np.where(known_s > 0, known_s, np.nan)


def _smile_rows(
    dataset: Dataset, sets: Sequence[str], progress: Progress | None
) -> tuple[dict[str, list[FloatArray | float]], list[str]]:
    rows: dict[str, list[FloatArray | float]] = {name: [] for name in sets}
    failures, options, needs = [], dataset.options, tuple(SMILE[name] for name in sets)
    requests = [
        Request(trial.path, False, False, None, trial.channel, (trial.start_s, trial.end_s), needs, whole=True)
        for trial in (case.trial for case in dataset.cases if sets)
    ]
    for request, measured in measure_all(
        requests, jobs=options.jobs, cache=options.cache, scheduler=options.scheduler, progress=progress
    ):
        if isinstance(measured, SemoError):
            failures.append(str(measured))
        elif is_session(request.path):
            failures.append(f"{request.path}: openSMILE needs the sound itself; give a recording, not a session")
        for name in sets:
            found = None if isinstance(measured, SemoError) else measured.extracted.get(name)
            rows[name].append(found.values[0] if found else math.nan)
    return rows, failures


def centred_by_person(values: FloatArray, people: np.ndarray) -> FloatArray:
    """Each row less its person's mean, which takes no labels. Rows without a person share one mean.

    The mean of few rows is mostly their emotion, so it is drawn toward everybody's.
    """
    seen, filled = np.isfinite(values), np.nan_to_num(values)
    overall = filled.sum(axis=0, dtype=float) / np.maximum(seen.sum(axis=0), 1)
    centred = np.empty_like(values)
    for person in np.unique(people):
        rows = people == person
        centred[rows] = values[rows] - (filled[rows].sum(axis=0) + 2 * overall) / (seen[rows].sum(axis=0) + 2)
    return centred
