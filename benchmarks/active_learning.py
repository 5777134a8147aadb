"""Learning curves of `semo-av suggest` against random picking: python -m benchmarks.active_learning DATA

A corpus's own labels stand in for the person who labels. It rewrites a table and a figure of docs/guide/labelling.md.
"""

import argparse
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.pages import fill, markdown
from benchmarks.selection_corpora import DOCS, TITLES, log_scores, takes_of
from benchmarks.selection_simulation import STRATEGIES, learning_curve, mean_with_interval
from scripts.build_voice_model import fit_model
from scripts.voice_corpora import Take
from semo_av.formats.storage import write_text
from semo_av.models.active import Learner
from semo_av.selection.figures import curves_figure
from semo_av.selection.pool import pool_points
from semo_av.selection.table import mean_by_length
from semo_av.voice.groups import VOICE_GROUPS

PAIRS = (("speech", "song"), ("song", "speech"), ("crema-d", "speech"), ("crema-d", "banglaser"))
SEEDS, ROUND, MOST_LABELS, HELD_OUT_SHARE = range(10), 20, 400, 1 / 4
LABELS = np.arange(0, MOST_LABELS + 1, ROUND)


def runs(source: list[Take], target: list[Take]) -> Iterator[dict[str, np.ndarray]]:
    """For each seed, each strategy's curve. The people held out are neither in the pool nor behind the first model."""
    emotions = sorted({take.emotion for take in source} & {take.emotion for take in target})
    source, target = ([take for take in takes if take.emotion in emotions] for takes in (source, target))
    classes = np.searchsorted(emotions, [take.emotion for take in target])
    speakers = np.array([take.speaker for take in target])
    rows = np.array([mean_by_length(VOICE_GROUPS["voice"].read(take.voice, {}), take.voice) for take in target], "f4")

    @cache
    def opinions(without: frozenset[str]) -> np.ndarray:
        return log_scores(fit_model([take for take in source if take.speaker not in without]), target, adapted=True)

    for seed in SEEDS:
        people = np.random.default_rng(seed).permutation(np.unique(speakers))
        held_out = people[: round(len(people) * HELD_OUT_SHARE)]
        in_pool = ~np.isin(speakers, held_out)
        start = opinions(frozenset(held_out) & {take.speaker for take in source})
        learner = Learner(pool_points([rows], speakers, in_pool), in_pool)
        yield {name: learning_curve(learner, start, classes, name, LABELS, seed) for name in STRATEGIES}


def table_row(title: str, curves: dict[str, np.ndarray], strategy: str) -> list[str]:
    own, random, half = curves[strategy], curves["random"], len(LABELS) // 2
    reached = LABELS[own.mean(axis=0) >= random[:, -1].mean()]
    gap, (low, high) = mean_with_interval(100 * (own[:, half] - random[:, -1]))
    figures = [f"{100 * own[:, at].mean():.1f}" for at in (0, half // 2, half, -1)]
    verdict = [f"{gap:+.1f} ({low:+.1f} to {high:+.1f})", str(reached[0]) if len(reached) else "over 400"]
    return [title, strategy, *figures, *verdict]


def main(data: Path) -> None:
    rows, points = [], []
    for pair in PAIRS:
        found, title = list(runs(*(takes_of(data, name) for name in pair))), " to ".join(map(TITLES.get, pair))
        curves = {name: np.array([run[name] for run in found]) for name in STRATEGIES}
        for name, curve in curves.items():
            rows.append(table_row(title if name == STRATEGIES[0] else "", curves, name))
            print(*rows[-1], flush=True)
            for labels, (uar, interval) in zip(LABELS, map(mean_with_interval, curve.T), strict=True):
                panel = title.replace(" to ", "\nto ")
                points.append({"pair": panel, "picking": name, "labels": labels, "uar": uar, "interval": interval})
    head = ("From, to", "Picking", "0", "100", "200", "400", "200 against random's 400", "Labels to match it")
    fill(DOCS / "guide" / "labelling.md", "active learning", markdown(head, rows))
    write_text(DOCS / "images" / "active-learning.svg", curves_figure(points, "pair", "picking", "labels", "Labels"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the corpora")
    main(parser.parse_args().data)
