"""Another tool's predictions, read from a table and matched to a manifest's trials."""

import math
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from semo_av.emotions import EMOTIONS, canonical_emotion
from semo_av.errors import InputError
from semo_av.formats.manifest import NOT_GIVEN
from semo_av.formats.sheets import Row, read_sheet
from semo_av.training.dataset import Listing
from semo_av.training.verdicts import answers

_COLUMNS = {
    "path": ("file", "filename", "file_name", "filepath", "file_path"),
    "predicted": ("prediction", "emotion"),
    "confidence": (),
    "start": ("start_s", "start_time"),
    "person": (),
    "condition": (),
}
_SAME_START_S = 0.005


def read_predictions(path: Path, listing: Listing, allowed: Sequence[str] | None) -> dict[str, pd.DataFrame]:
    """Each condition's answers, indexed by the trial's position. Our own predictions.csv holds several conditions.

    Where there are ``p_<emotion>`` columns, the answer is the likeliest of the allowed emotions, as it is for us.
    """
    rows = read_sheet(path, _COLUMNS, "path")
    scored = _probability_columns(rows[0].cells if rows else (), listing)
    if rows and not scored and "predicted" not in rows[0].cells:
        raise InputError(f"{path}: there is no column 'predicted', nor two such as 'p_anger' and 'p_fear'")
    several = bool(rows) and {"condition", "fold", "row"} <= rows[0].cells.keys()
    matched: dict[str, dict[int, Row]] = {}
    for row, position in zip(rows, _positions(rows, listing), strict=True):
        name = f"{path.stem}: {row.cells['condition']}" if several else path.stem
        if position is not None and (first := matched.setdefault(name, {}).setdefault(position, row)) is not row:
            raise row.error(f"line {first.line} already gives a prediction for this trial")
    if not matched:
        raise InputError(f"{path}: none of its paths is in {listing.path}")
    return {name: _answers([*found.values()], scored, allowed).set_axis([*found]) for name, found in matched.items()}


def _probability_columns(columns: Iterable[str], listing: Listing) -> dict[str, str]:
    """Each column's emotion. A column such as ``p_value`` has none, and one emotion alone is no choice."""
    named = {column: canonical_emotion(column[2:]) for column in columns if column[:2].lower() == "p_"}
    known = {*EMOTIONS, *listing.table["emotion"].dropna()}
    found = {column: emotion for column, emotion in named.items() if emotion in known}
    return found if len(found) > 1 else {}


def _positions(rows: Sequence[Row], listing: Listing) -> list[int | None]:
    """Match by the manifest's own spelling of a path, else by where it leads, else by the file's name."""
    index: dict[str | Path | tuple[str], list[int]] = {}
    for position, trial in enumerate(listing.trials):
        for key in (trial.name.replace("\\", "/"), trial.path.resolve(), (trial.path.name,)):
            index.setdefault(key, []).append(position)
    positions = []
    for row in rows:
        text = row.cells["path"].replace("\\", "/")
        found = index.get(text) or index.get((row.file.parent / text).resolve()) or index.get((text,), [])
        if (start_s := _seconds(row)) is not None:
            found = [at for at in found if abs(listing.trials[at].start_s - start_s) < _SAME_START_S]
        if len(found) > 1 and row.cells.get("person"):
            found = [at for at in found if listing.trials[at].person == row.cells["person"]]
        if len(found) > 1:
            raise row.error(f"'{text}' fits {len(found)} trials; give the manifest's path, start and person")
        positions.append(found[0] if found else None)
    return positions


def _answers(rows: Sequence[Row], scored: dict[str, str], allowed: Sequence[str] | None) -> pd.DataFrame:
    if scored:
        known = list(scored.values())
        shares = np.array([[_number(row, column, math.inf) for column in scored] for row in rows])
        with np.errstate(divide="ignore", invalid="ignore"):
            return answers(np.log(np.nan_to_num(shares)), known, allowed or known)
    named = [row.cells["predicted"] for row in rows]
    predicted = [None if name in ("", *NOT_GIVEN) else canonical_emotion(name) for name in named]
    return pd.DataFrame({"predicted": predicted, "confidence": [_number(row, "confidence", 1) for row in rows]})


def _seconds(row: Row) -> float | None:
    return None if row.cells.get("start") in NOT_GIVEN else row.seconds("start")


def _number(row: Row, column: str, most: float) -> float:
    text = row.cells.get(column, "")
    if text in ("", *NOT_GIVEN):
        return math.nan
    try:
        value = float(text.removesuffix("%").replace(",", ".")) / (100 if text.endswith("%") else 1)
    except ValueError:
        value = math.nan
    if not 0 <= value <= most or value == math.inf:
        raise row.error(f"{column} '{text}' is not a probability from 0 to 1")
    return value
