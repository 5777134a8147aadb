"""Scores and Markdown cells for the accuracy page."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from semo_av.analysis.method import Method
from semo_av.evaluation.comparisons import compare_conditions
from semo_av.evaluation.evaluate import condition_answers
from semo_av.evaluation.metrics import score
from semo_av.evaluation.plan import Plan
from semo_av.evaluation.report import percent, points
from semo_av.training.dataset import Dataset
from semo_av.training.verdicts import judge, predictions_table

PEER = "openSMILE"


def predictions_of(plan: Plan, parts: Iterable[tuple[Dataset, Method]]) -> pd.DataFrame:
    """Each part's trials judged by its own method, beside the plan's outside predictions."""
    found: dict[str, list[pd.DataFrame]] = {}
    for dataset, method in parts:
        balanced = replace(method, asked_prior="balanced")
        for name, table in condition_answers(dataset, balanced, judge(dataset, balanced), plan.allowed).items():
            found.setdefault(name, []).append(table)
    return predictions_table(plan.scored, {name: pd.concat(tables) for name, tables in found.items()} | plan.outside)


def scores_of(predictions: pd.DataFrame, condition: str) -> dict[str, Any]:
    return score(predictions[predictions["condition"] == condition], np.unique(predictions["emotion"]).tolist())


def uar(predictions: pd.DataFrame, condition: str) -> str:
    scores = scores_of(predictions, condition)
    low, high = scores["intervals"]["uar"]
    return f"{percent(scores['uar'])} ({100 * low:.0f}–{100 * high:.0f})"


def lead(predictions: pd.DataFrame, first: str, second: str) -> str:
    [test] = compare_conditions(predictions, np.unique(predictions["emotion"]).tolist(), [(first, second)])
    return f"{points(test['uar_difference'])}, " + ("p < 0.001" if test["p"] < 0.001 else f"p = {test['p']:.2g}")


def alarms(predictions: pd.DataFrame, condition: str) -> str:
    return percent(scores_of(predictions, condition)["false_alarms"])


def ece(predictions: pd.DataFrame, condition: str) -> str:
    return f"{scores_of(predictions, condition)['ece']:.3f}"
