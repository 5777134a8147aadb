"""From a feature table to the folder that `semo-av select` writes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from semo_av.analysis.tables import Table, joined
from semo_av.errors import InputError
from semo_av.evaluation.metrics import score
from semo_av.evaluation.report import percent
from semo_av.formats.storage import write_document, write_text
from semo_av.models.reduction import CHI_SQUARE, FILE_NAME, FORMAT_VERSION, RELIEF, SELECTORS
from semo_av.models.selectors import best_first
from semo_av.outputs.folders import replacing
from semo_av.outputs.pages import render
from semo_av.outputs.record import versions
from semo_av.outputs.tables import write_csv
from semo_av.selection.comparison import Comparison
from semo_av.selection.figures import curves_figure
from semo_av.selection.table import FeatureTable

FILES = (FILE_NAME, "curves.csv", "curves.svg", "ranking.csv", "report.html")
_TOP_FEATURES = 10


def summarise(table: FeatureTable, comparison: Comparison, seed: int) -> dict[str, Any]:
    """The content of selection.json."""
    if not comparison.answers:
        raise InputError(f"{table.listing.path}: no fold has features of two emotions to train on and a row to test")
    rows = comparison.scored
    trials = table.listing.table.loc[rows, ["person", "emotion"]].assign(row=np.flatnonzero(rows), confidence=np.nan)
    emotions = sorted(set(trials["emotion"]))

    def figures(answers: np.ndarray) -> dict[str, Any]:
        found = score(
            trials.assign(predicted=np.where(answers == "", np.array(None), answers)[rows]), emotions, seed=seed
        )
        return {"uar": found["uar"], "interval": found["intervals"]["uar"], "coverage": found["coverage"]}

    choice = {}
    for side in ("voice", "face"):
        if recipe := comparison.best(side, rows):
            chosen = comparison.answers_of_choosing(side)
            fair = None if chosen is None else figures(chosen)
            choice[side] = asdict(recipe) | figures(comparison.answers[recipe]) | {"choosing": fair}
    return {
        "choice": choice,
        "manifest": table.listing.path.name,
        "trials": len(trials),
        "emotions": emotions,
        "baseline": table.dataset.options.baseline,
        "folds": {fold.name: sorted(set(trials["person"][fold.test[rows]])) for fold in comparison.folds},
        "seed": seed,
        "curves": [asdict(recipe) | figures(answers) for recipe, answers in comparison.answers.items()],
        "failures": table.dataset.failures,
        "versions": versions(),
    }


def ranking(table: FeatureTable, comparison: Comparison) -> Table:
    """Each group's features, the best first, by their mean merit over the folds' training parts."""
    parts = []
    for number, (group, block) in enumerate(table.blocks.items()):
        part = {"group": np.full(len(block.names), group, object), "feature": np.array(block.names, object)}
        orders = []
        for selector in (RELIEF, CHI_SQUARE):
            if each := comparison.merits.get((group, selector)):
                mean, name = np.mean(each, axis=0, dtype=float), selector.replace("-", "_")
                orders.append(best_first(mean))
                worst = np.max([best_first(one).argsort() for one in each], axis=0)
                part |= {name: mean, f"{name}_rank": orders[-1].argsort() + 1, f"{name}_worst_rank": worst + 1}
        if orders:
            parts.append({name: values[orders[0]] for name, values in part.items()})
            parts[-1]["row"] = np.full(len(block.names), number)
    return joined(parts)


def best_of_each(curves: Sequence[Mapping[str, Any]]) -> dict[str, dict[str, Mapping[str, Any]]]:
    """For each group and selector, the point at its best size."""
    best: dict[str, dict[str, Mapping[str, Any]]] = {point["group"]: {} for point in curves}
    for point in sorted(curves, key=lambda point: (point["uar"], -point["size"])):
        best[point["group"]][point["selector"]] = point
    return best


def summary_lines(summary: Mapping[str, Any]) -> Iterator[str]:
    yield f"{'UAR (best size)':16}" + "".join(f"{selector:>14}" for selector in SELECTORS)
    for group, points in best_of_each(summary["curves"]).items():
        cells = {name: f"{percent(point['uar'])} ({point['size']})" for name, point in points.items()}
        yield f"{group:16}" + "".join(f"{cells.get(selector, '-'):>14}" for selector in SELECTORS)
    yield from choice_lines(summary)


def choice_lines(summary: Mapping[str, Any]) -> Iterator[str]:
    for side, chosen in summary["choice"].items():
        line = "Choice for the {side}: {group}, {selector}, {size} columns".format(side=side, **chosen)
        line += f", UAR {percent(chosen['uar'])}. The best of many scores is flattered"
        if fair := chosen["choosing"]:
            line += f"; choosing on the other folds gives {percent(fair['uar'])}"
        yield f"{line}. Chance is {percent(1 / len(summary['emotions']))}."


def write_selection(folder: Path, summary: Mapping[str, Any], ranks: Table) -> list[str]:
    """Returns a note for each earlier file that was kept because the user had edited it."""
    svg = curves_figure(summary["curves"], "group", "selector", "size", "Columns kept", log=True)
    top = pd.DataFrame(ranks, columns=["group", "feature"]).groupby("group", sort=False)["feature"]
    page = render(
        "semo_av.selection",
        "selection.html",
        {"percent": percent},
        title=f"Feature selection on {summary['manifest']}",
        svg=svg,
        best=best_of_each(summary["curves"]),
        selectors=SELECTORS,
        verdicts=list(choice_lines(summary)),
        top={group: names.head(_TOP_FEATURES).tolist() for group, names in top},
        ranked_by="Relief-F" if "relief_f" in ranks else "chi-square",
        **summary,
    )
    with replacing(folder) as files:
        write_csv(files / "curves.csv", [flat_points(summary["curves"])])
        if ranks:
            write_csv(files / "ranking.csv", [ranks | {"row": np.arange(1, len(ranks["row"]) + 1)}])
        write_text(files / "curves.svg", svg)
        write_text(files / "report.html", page)
        write_document(files / FILE_NAME, "selection", FORMAT_VERSION, summary)
    return files.notes


def flat_points(points: Sequence[Mapping[str, Any]]) -> Table:
    table = pd.DataFrame(points).assign(row=range(1, len(points) + 1))
    table[["uar_low", "uar_high"]] = [bounds or [np.nan] * 2 for bounds in table.pop("interval")]
    return {str(name): np.asarray(column) for name, column in table.items()}
