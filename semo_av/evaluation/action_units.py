"""Scoring the FACS units against a coder's codes."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from semo_av.analysis.action_units import PRESENT, action_units, facs_column
from semo_av.analysis.method import load_method
from semo_av.arrays import BoolArray, FloatArray, IntArray
from semo_av.batch.gathering import Progress
from semo_av.batch.options import Options
from semo_av.errors import InputError
from semo_av.evaluation.metrics import interval, number_people, ratio
from semo_av.evaluation.report import plain_column
from semo_av.formats.storage import write_text
from semo_av.outputs.folders import replacing
from semo_av.outputs.tables import write_csv
from semo_av.training.dataset import Dataset, Listing, measure
from semo_av.training.verdicts import scorings

Codes: TypeAlias = dict[int, frozenset[int]]
"""The units in each coded trial, by its place in the listing."""

_RESAMPLES = 1000
_COLUMNS = ("facs", "facs_codes", "aus", "action_units")
_CODE = re.compile(r"(?:au)?[lrtbau]?0*(\d{1,2})(?:\.0)?[a-e]?")
_NO_UNIT = ("none", "neutral")
_APEX_POWER = 8


def read_codes(listing: Listing) -> Codes:
    """An empty cell is a trial that was not coded."""
    columns = [name for name in listing.table if re.sub(r"[ -]", "_", name.strip().casefold()) in _COLUMNS]
    if columns[1:]:
        raise InputError(f"{listing.path}: the columns '{columns[0]}' and '{columns[1]}' both hold FACS codes")
    codes = {}
    for at, cell in listing.table[columns[0]].dropna().items() if columns else ():
        words = re.sub(r"\bau\s+", "au", cell.casefold())
        found = [_CODE.fullmatch(word) for word in re.findall(r"[^\s+,;/]+", words) if word not in _NO_UNIT]
        if not all(found):
            raise InputError(
                f"{listing.path}: '{cell}', for '{listing.trials[at].name}', is not a list of FACS codes; "
                "write 1+2+25 or 1B+R12C, 0 for no unit, or nothing where it was not coded"
            )
        codes[at] = frozenset(int(match[1]) for match in found if match)
    return codes


def at_apex(intensities: Mapping[str, FloatArray]) -> dict[str, float]:
    """The units where the face as a whole is most active, which is where a posed sequence is coded."""
    table = np.array(list(intensities.values()), float)
    strength = np.nansum([values for name, values in intensities.items() if name != "AU45"], axis=0) + 1e-6
    weights = (strength / strength.max()) ** _APEX_POWER * np.isfinite(table)
    return dict(zip(intensities, ratio(np.nansum(table * weights, axis=1), weights.sum(axis=1)).tolist(), strict=True))


def measured_units(dataset: Dataset) -> pd.DataFrame:
    """Each trial's intensities, by its place in the listing. A video's codes list every unit that it ever shows."""
    rows = {}
    for at, scoring in zip(dataset.positions, scorings(dataset, load_method(model="none")), strict=True):
        if face := scoring.face:
            units = face.facs.intensities
            peaks = {name: float(np.fmax.reduce(values)) for name, values in units.items()}
            rows[at] = peaks if face.pace.flowing else at_apex(units)
    return pd.DataFrame.from_dict(rows, orient="index", columns=list(action_units()), dtype=float)


def agreement(coded: BoolArray, intensities: FloatArray, weights: IntArray | None = None) -> dict[str, FloatArray]:
    """The figures for each row of ``weights``, which say how often each trial counts.

    AUC is the chance that a trial with the unit has a higher intensity than one without, with ties counting half.

    >>> agreement(np.array([True, True, False, False]), np.array([3, 0.5, 0.5, 0]))["auc"]
    array([0.875])
    """
    order = np.argsort(intensities, kind="stable")
    levels, firsts = np.unique(intensities[order], return_index=True)
    weights = np.ones((1, len(coded)), int) if weights is None else weights
    shown, absent = (np.add.reduceat((weights * kind)[:, order], firsts, axis=1) for kind in (coded, ~coded))
    hits, false = (counts[:, levels >= PRESENT].sum(axis=1) for counts in (shown, absent))
    total = shown.sum(axis=1)
    return {
        "auc": ratio((shown * (absent.cumsum(axis=1) - absent / 2)).sum(axis=1), total * absent.sum(axis=1)),
        "f1": ratio(2 * hits, np.where(total > 0, total + hits + false, 0)),
        "precision": ratio(hits, hits + false),
        "recall": ratio(hits, total),
    }


def score_units(trials: pd.DataFrame, seed: int) -> pd.DataFrame:
    """A row for each unit. One that was not seen in a trial counts as absent there. Intervals resample people."""
    person, people = number_people(trials)
    random, rows = np.random.default_rng(seed), []
    draws = random.multinomial(people, np.full(people, 1 / people), _RESAMPLES)
    for name, unit in action_units().items():
        measured, coded = trials[facs_column(name)], trials[f"{facs_column(name)}_coded"].to_numpy(bool)
        values = measured.fillna(0).to_numpy()
        row = {"unit": name, "name": unit.name, "trials": len(coded), "coded": coded.sum()}
        row |= {figure: value for figure, [value] in agreement(coded, values).items()}
        resampled = [agreement(coded, values, some[:, person]) for some in np.array_split(draws, 10)]
        for figure in ("auc", "f1"):
            bounds = interval(np.concatenate([some[figure] for some in resampled]), people) or [np.nan] * 2
            row |= {f"{figure}_low": bounds[0], f"{figure}_high": bounds[1]}
        rows.append(row | {"coverage": measured.notna().mean()})
    return pd.DataFrame(rows)


def evaluate_units(
    listing: Listing, codes: Codes, options: Options, folder: Path | None, seed: int, progress: Progress
) -> tuple[pd.DataFrame, tuple[str, ...]]:
    """The scores, and why some trials were not read. They go to the folder's ``facs``, with each trial's units."""
    used = [at for at in range(len(listing.trials)) if at in codes or options.baseline == "adapted"]
    part = Listing(listing.path, tuple(listing.trials[at] for at in used))
    dataset = measure(part, replace(options, modality="face"), progress, labelled=False)
    measured = measured_units(dataset).rename(index=dict(enumerate(used)), columns=facs_column)
    trials = listing.table.loc[list(codes), ["path", "person"]].join(measured.round(3))
    trials.insert(2, "row", [listing.trials[at].row for at in codes])
    for name in action_units():
        trials[f"{facs_column(name)}_coded"] = [int(int(name[2:]) in units) for units in codes.values()]
    scores = score_units(trials, seed)
    if folder:
        with replacing(folder / "facs") as files:
            write_text(files / "scores.csv", scores.round(4).to_csv(index=False, lineterminator="\n"))
            write_csv(files / "trials.csv", [{str(name): plain_column(column) for name, column in trials.items()}])
    return scores, dataset.failures


def unit_lines(scores: pd.DataFrame) -> Iterator[str]:
    """For a terminal: the units that the coder found at least once, and their mean."""
    shown = scores[scores["coded"] > 0]
    yield f"{'FACS units, against the codes':30}{'coded':>6}{'AUC':>7}{'F1':>7}"
    rows = [(f"{row.unit} {row.name}", row.coded, row.auc, row.f1) for row in shown.itertuples()]
    for name, coded, *figures in [*rows, ("mean", "", shown["auc"].mean(), shown["f1"].mean())]:
        yield f"{name:30}{coded:>6}" + "".join(f"{one:7.2f}".replace("nan", "  –") for one in figures)
