"""The accuracy page's tables. Each function takes the folder of corpora and returns Markdown."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from benchmarks import accuracy_peer as peer
from benchmarks.accuracy_scoring import PEER, ece, lead, predictions_of, scores_of, uar
from benchmarks.pages import markdown
from scripts.check_face import check_face
from scripts.corpus_listings import corpus_listing, in_each_mode
from scripts.held_out_voice import as_recorded, left_out, unseen_actors
from scripts.voice_corpora import CORPORA
from semo_av.analysis.method import load_method
from semo_av.batch.options import Options
from semo_av.evaluation.evaluate import run_experiment
from semo_av.evaluation.mixture_experiment import GROUP, compare_mixtures
from semo_av.evaluation.plan import Plan
from semo_av.evaluation.report import percent
from semo_av.sources.source import ModelChoice
from semo_av.training.dataset import Dataset, Listing, measure
from semo_av.training.provenance import FUSION_PEOPLE

NAMES = {
    "emodb": "EmoDB",
    "crema-d": "CREMA-D",
    "banglaser": "BanglaSER",
    "ravdess": "RAVDESS speech",
    "javanese": "Javanese",
}
_VOICE_HEAD = ("Corpus, emotions", "Baseline", "Target", "semo-av", PEER, "Lead", "Rules alone", "ECE")


def trained(data: Path) -> str:
    rows = []
    for corpus, targets in (("emodb", (82, 88)), ("ravdess", (65, 72))):
        listing = corpus_listing(data, corpus, None)
        for dataset, target in zip(in_each_mode(measure(listing, Options())), targets, strict=True):
            plan = Plan(listing, train=True, predictions=(peer.cross_validated(listing, dataset.options.baseline),))
            rows.append(_voice_row(plan, dataset, target, run_experiment(plan, dataset).predictions))
    return markdown(_VOICE_HEAD, rows)


def unseen(data: Path) -> str:
    listing, rows = corpus_listing(data, "crema-d"), []
    folds = list(unseen_actors(data, listing))
    for dataset, target in zip(in_each_mode(as_recorded(data, listing)), (63, 70), strict=True):
        plan = Plan(listing, predictions=(peer.cross_validated(listing, dataset.options.baseline),))
        parts = ((dataset.select(test[dataset.positions]), method) for test, method in folds)
        rows.append(_voice_row(plan, dataset, target, predictions_of(plan, parts)))
    return markdown(_VOICE_HEAD, rows)


def transfer(data: Path) -> str:
    rows = []
    for corpus in ("ravdess", *CORPORA):
        listing, method = left_out(data, corpus) if corpus in CORPORA else (corpus_listing(data, corpus), load_method())
        sources = [corpus_listing(data, other) for other in CORPORA if other != corpus]
        for dataset in in_each_mode(as_recorded(data, listing) if corpus in CORPORA else measure(listing, Options())):
            plan = Plan(listing, predictions=(peer.transferred(sources, listing, dataset.options.baseline),))
            rows.append(_voice_row(plan, dataset, "lead of 8", predictions_of(plan, [(dataset, method)])))
    return markdown(_VOICE_HEAD, rows)


def video(data: Path) -> str:
    everyone, rows = corpus_listing(data, "javanese"), []
    works = (
        ("`--train`, 10 people", Plan(everyone, train=True), (72, 85)),
        ("Defaults, the 5 unseen people", Plan(unseen_javanese(data)), (55, 68)),
    )
    for work, plan, targets in works:
        for dataset, target in zip(in_each_mode(measure(plan.listing, Options())), targets, strict=True):
            found = run_experiment(plan, dataset).predictions
            better = max(("voice", "face"), key=lambda name: scores_of(found, name)["uar"])
            cells = (uar(found, name) for name in ("fused", "voice", "face"))
            rows.append(
                (work, dataset.options.baseline, target, *cells, lead(found, "fused", better), ece(found, "fused"))
            )
    return markdown(("Method", "Baseline", "Target", "Fused", "Voice", "Face", "Lead on the better", "ECE"), rows)


def faces(data: Path) -> str:
    tables = (table.reset_index() for table in check_face(data))
    return "\n\n".join(markdown([name.capitalize() for name in table], table.to_numpy()) for table in tables)


def mixtures(data: Path) -> str:
    listing = corpus_listing(data, "emodb", ("anger", "boredom", "happiness", "neutral", "sadness"))
    found = compare_mixtures(
        Plan(listing, choice=ModelChoice("none"), train=True), measure(listing, Options())
    ).predictions
    groups = {"Both": found, **{str(name).capitalize(): part for name, part in found.groupby(GROUP)}}
    rows = [
        (name, part["person"].nunique(), uar(part, "skew"), uar(part, "gaussian"), lead(part, "skew", "gaussian"))
        for name, part in groups.items()
    ]
    return markdown(("Voice group", "People", "Skew", "Gaussian", "Lead of skew"), rows)


def unseen_javanese(data: Path) -> Listing:
    listing = corpus_listing(data, "javanese")
    return Listing(listing.path, tuple(trial for trial in listing.trials if trial.person not in FUSION_PEOPLE))


def _voice_row(plan: Plan, dataset: Dataset, target: object, found: pd.DataFrame) -> Sequence[object]:
    name = f"{NAMES[plan.listing.path.stem]}, {found['emotion'].nunique()}"
    cells = uar(found, "voice"), uar(found, PEER), lead(found, "voice", PEER)
    rules = percent(scores_of(found, "voice_rules")["uar"])
    return name, dataset.options.baseline, target, *cells, rules, ece(found, "voice")
