"""Rebuild the selection tables: python -m benchmarks.selection DATA [groups|shipped|relief]...

`groups` needs the `opensmile` extra.
"""

import time
import tracemalloc
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.pages import markdown, rebuild
from benchmarks.selection_corpora import DOCS, TITLES, listing_of, log_scores, takes_of
from scripts.build_voice_model import examples, fit_model
from scripts.voice_corpora import CORPORA, Take, measure_takes
from semo_av.batch.options import Options
from semo_av.formats.storage import write_text
from semo_av.models.reduction import AUTOENCODER, CHI_SQUARE, NONE, RELIEF, SELECTORS, Reduction
from semo_av.models.relief import relief_f
from semo_av.models.selectors import fit_reduction
from semo_av.selection.comparison import SIZES
from semo_av.selection.figures import curves_figure
from semo_av.selection.report import best_of_each, summarise
from semo_av.selection.study import compare_table
from semo_av.selection.table import GROUPS, measure_table
from semo_av.sources.voice_chosen import classifier_input
from semo_av.training.folds import person_folds
from semo_av.voice.groups import OWN_GROUPS, VOICE_GROUPS

COMPARED = {"emodb": GROUPS, "speech": (*OWN_GROUPS, "voice"), "javanese": GROUPS}
LEFT_OUT = ("speech", "song", "javanese")
RECIPES = (
    ("voice", NONE, (None,)),
    ("voice", RELIEF, (100, 300, 1000)),
    ("voice", CHI_SQUARE, (100, 300, 1000)),
    ("voice", AUTOENCODER, (300,)),
    ("functionals", NONE, (1203,)),
    ("mfcc", RELIEF, (30,)),
)


def groups(data: Path) -> str:
    """What `semo-av select --folds 5` gives."""
    parts = []
    for name, wanted in COMPARED.items():
        listing = listing_of(data, name)
        table = measure_table(listing, wanted, Options(baseline="single")).without_empty()
        comparison = compare_table(table, person_folds(listing.named_people(), 5), SIZES, SELECTORS, seed=0)
        summary = summarise(table, comparison, seed=0)
        rows = [
            (group, *(f"{100 * points[one]['uar']:.1f} ({points[one]['size']})" for one in SELECTORS))
            for group, points in best_of_each(summary["curves"]).items()
        ]
        parts.append(markdown((f"{TITLES[name]}, {len(summary['emotions'])} emotions", *SELECTORS), rows))
        chosen = summary["choice"]["voice"]
        low, high = (f"{100 * bound:.1f}" for bound in chosen["choosing"]["interval"])
        uar = 100 * chosen["choosing"]["uar"]
        parts.append(f"Choosing for the voice on the other folds: {uar:.1f} ({low} to {high}).")
        if name == "emodb":
            svg = curves_figure(summary["curves"], "group", "selector", "size", "Columns kept", log=True)
            write_text(DOCS / "images" / "selection-curves.svg", svg)
    return "\n\n".join(parts)


def shipped(data: Path) -> str:
    """The shipped model's own recipe and speech, on selections, judged on corpora that are not among that speech."""
    takes = [take for corpus in CORPORA for take in measure_takes(data, corpus)]
    labels, rows = np.array([take.emotion for take in examples(takes) for _ in take.voice.start_s]), []
    for group, selector, sizes in RECIPES:
        x = np.vstack([VOICE_GROUPS[group].read(take.voice, {}) for take in examples(takes)])
        reduction = None if sizes == (None,) else fit_reduction(selector, max(sizes), x, labels)
        for size in sizes:
            kept = reduction.keeping(np.arange(size)) if selector in (RELIEF, CHI_SQUARE) else reduction
            model, uars = fit_model(_reduced(takes, group, kept)), []
            for name in LEFT_OUT:
                tested = _reduced(
                    [take for take in takes_of(data, name) if take.emotion in model.emotions], group, kept
                )
                uars.append(
                    [_uar(model.emotions, tested, log_scores(model, tested, adapted=on)) for on in (False, True)]
                )
            cells = ("{:.1f} / {:.1f}".format(*pair) for pair in (*uars, np.mean(uars, axis=0)))
            rows.append((group, selector, size or "all, as shipped", *cells))
    return markdown(("Group", "Selector", "Columns", *map(TITLES.get, LEFT_OUT), "Mean"), rows)


def _reduced(takes: Sequence[Take], group: str, reduction: Reduction | None) -> Sequence[Take]:
    if reduction is None:
        return takes
    x = reduction(np.vstack([VOICE_GROUPS[group].read(take.voice, {}) for take in takes]))
    parts = np.split(x, np.cumsum([len(take.voice.start_s) for take in takes[:-1]]))
    return [
        replace(take, voice=replace(take.voice, features=classifier_input(part, take.voice.features)))
        for take, part in zip(takes, parts, strict=True)
    ]


def _uar(known: Sequence[str], takes: Sequence[Take], scores: np.ndarray) -> float:
    emotions, truth = np.unique([take.emotion for take in takes], return_inverse=True)
    right = scores[:, [known.index(emotion) for emotion in emotions]].argmax(axis=1) == truth
    return 100 * float(np.mean(np.bincount(truth, right) / np.bincount(truth)))


def relief(_: Path) -> str:
    """Synthetic Gaussian noise is the slow case, because every row is about as near as every other."""
    random, classes = np.random.default_rng(0), np.arange(7000) % 7
    tracemalloc.start()
    x = random.standard_normal((7000, 6000))
    x[:, :20] += random.standard_normal((7, 20))[classes] / 2
    began_s = time.process_time()
    found = (relief_f(x, classes).argsort()[-20:] < 20).sum()
    cost = f"{time.process_time() - began_s:.0f} CPU s", f"{tracemalloc.get_traced_memory()[1] / 1e9:.2f} GB"
    tracemalloc.stop()
    head = ("Synthetic table", "Time", "Arrays at their peak, with the table", "Planted features in the top 20")
    return markdown(head, [("7,000 × 6,000, 7 classes", *cost, f"{found} of 20")])


if __name__ == "__main__":
    rebuild(DOCS / "reference" / "selection.md", (groups, shipped, relief), __doc__)
