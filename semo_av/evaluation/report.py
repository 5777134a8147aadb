"""Writing an evaluation: metrics.json, predictions.csv, the figures and a self-contained report."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from semo_av.evaluation import figures
from semo_av.evaluation.results import Evaluation, Experiment, summarise
from semo_av.formats.storage import write_document, write_text
from semo_av.outputs.folders import locked, refuse_foreign, refuse_held, replacing
from semo_av.outputs.pages import render
from semo_av.outputs.tables import write_csv

FORMAT_VERSION = 1
MOST_GROUP_MATRICES = 6
_FILES = ("metrics.json", "predictions.csv", "report.html")
_SOURCES = ("_rules", "_model", "_encoder")


@dataclass(frozen=True)
class Illustration:
    section: str
    file: str
    svg: str


@contextmanager
def reserved(folder: Path) -> Iterator[None]:
    """Hold the folder for one run, and refuse it at once if it has somebody else's files under our names."""
    with locked(folder):
        refuse_foreign(folder, _FILES)
        refuse_held(folder)
        yield


def publish(
    experiment: Experiment, folder: Path | None, by: Sequence[str], seed: int, *, report: bool = True
) -> Evaluation:
    metrics = summarise(experiment, by, seed=seed)
    notes = write_results(folder, metrics, experiment.predictions, report=report) if folder else []
    return Evaluation(
        metrics, experiment.predictions, (*experiment.warnings, *notes), experiment.run.get("failures", ())
    )


def write_results(folder: Path, metrics: Mapping[str, Any], predictions: pd.DataFrame, *, report: bool) -> list[str]:
    """Returns a note for each earlier file that was kept because the user had edited it."""
    drawings = list(_draw(metrics)) if report else []
    with replacing(folder) as files, replacing(folder / "figures") as drawn:
        columns = {str(name): plain_column(column) for name, column in predictions.items()}
        write_csv(files / "predictions.csv", [columns])
        for drawing in drawings:
            write_text(drawn / drawing.file, drawing.svg)
        if report:
            page = render(
                "semo_av.evaluation",
                "report.html",
                {"percent": percent, "points": points},
                drawings=drawings,
                **metrics,
            )
            write_text(files / "report.html", page)
        write_document(files / "metrics.json", "metrics", FORMAT_VERSION, metrics)
    return files.notes + drawn.notes


def percent(value: float | None) -> str:
    return "–" if value is None else f"{100 * value:z.1f}"


def points(value: float | None) -> str:
    return "–" if value is None else f"{100 * value:+z.1f}".replace("-", "−")


def summary_lines(metrics: Mapping[str, Any]) -> Iterator[str]:
    """The headline figures, for a terminal."""
    yield from _table_lines(metrics["conditions"])
    if metrics["comparisons"]:
        yield ""
    for test in metrics["comparisons"]:
        yield (
            f"{test['first']} against {test['second']}: {points(test['uar_difference'])}, p = {test['p_holm']:.2g}; "
            f"answers that differ: {test['answers_differing']} "
            f"({test['only_first_right']} better, {test['only_second_right']} worse)"
        )
    for column, conditions in metrics["groups"].items():
        yield ""
        rows = ((name, *group) for name, groups in _main(conditions).items() for group in groups.items())
        yield from _table_lines({f"{name}, {column} {value}": scores for name, value, scores in rows})


def _table_lines(rows: Mapping[str, Any]) -> Iterator[str]:
    width = max(map(len, rows)) + 2
    yield f"{'':{width}}  UAR   95% interval  accuracy     F1    ECE  coverage  false alarms"
    for name, scores in rows.items():
        bounds = " to ".join(map(percent, scores["intervals"]["uar"] or [None]))
        uar, accuracy, f1, coverage, alarms = (
            percent(scores[key]) for key in ("uar", "accuracy", "f1", "coverage", "false_alarms")
        )
        ece = "–" if scores["ece"] is None else f"{scores['ece']:.3f}"
        yield f"{name:{width}}{uar:>5} {bounds:>14} {accuracy:>9} {f1:>6} {ece:>6} {coverage:>9} {alarms:>13}"


def plain_column(column: pd.Series) -> np.ndarray:
    return column.to_numpy() if column.dtype.kind in "if" else column.to_numpy(object, na_value=None)


def _draw(metrics: Mapping[str, Any]) -> Iterator[Illustration]:
    conditions, chance, taken = metrics["conditions"], 1 / len(metrics["emotions"]), set[str]()
    yield Illustration("uar", "uar.svg", figures.uar_figure({"": conditions}, chance))
    if rated := {name: scores for name, scores in _main(conditions).items() if scores["reliability"]}:
        yield Illustration("calibration", "calibration.svg", figures.reliability_figure(rated))
    for name, scores in conditions.items():
        svg = figures.confusion_figure(scores["confusion"], f"{name}: UAR {percent(scores['uar'])}")
        yield Illustration("confusion", _file_name(taken, "confusion", name), svg)
    for column, each in metrics["groups"].items():
        yield Illustration(f"by {column}", _file_name(taken, "uar by", column), figures.uar_figure(_main(each), chance))
        for name, groups in _main(each).items():
            for value, scores in groups.items() if len(groups) <= MOST_GROUP_MATRICES else ():
                svg = figures.confusion_figure(scores["confusion"], f"{name}, {value}: UAR {percent(scores['uar'])}")
                yield Illustration(f"by {column}", _file_name(taken, "confusion", name, column, value), svg)


def _main(conditions: Mapping[str, Any]) -> Mapping[str, Any]:
    """Single sources would crowd a figure or a terminal; the report's tables have them."""
    return {name: item for name, item in conditions.items() if not name.endswith(_SOURCES)} or conditions


def _file_name(taken: set[str], *words: str) -> str:
    stem = re.sub(r"\W+", "-", " ".join(words).casefold())[:60].strip("-")
    name = f"{stem}.svg" if f"{stem}.svg" not in taken else f"{stem}.{len(taken)}.svg"
    taken.add(name)
    return name
