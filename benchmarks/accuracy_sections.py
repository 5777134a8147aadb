"""The accuracy page's tables. Each function takes the folder of corpora and returns Markdown."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from benchmarks import accuracy_peer as peer
from benchmarks.accuracy_scoring import PEER, alarms, ece, lead, predictions_of, scores_of, uar
from benchmarks.pages import markdown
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
_VOICE_HEAD = ("Corpus, emotions", "Baseline", "semo-av", PEER, "Rules alone", "ECE", "False alarms")


def trained(data: Path) -> str:
    rows = []
    for corpus in ("emodb", "ravdess"):
        listing = corpus_listing(data, corpus, None)
        for dataset in in_each_mode(measure(listing, Options())):
            found = run_experiment(Plan(listing, train=True), dataset).predictions
            rows.append(_voice_row(listing, dataset, found, peer.cross_validated(listing, dataset.options.baseline)))
    return markdown(_VOICE_HEAD, rows)


def unseen(data: Path) -> str:
    listing, rows = corpus_listing(data, "crema-d"), []
    folds = list(unseen_actors(data, listing))
    for dataset in in_each_mode(as_recorded(data, listing)):
        found = predictions_of(Plan(listing), ((dataset.select(test[dataset.positions]), one) for test, one in folds))
        rows.append(_voice_row(listing, dataset, found, peer.cross_validated(listing, dataset.options.baseline)))
    return markdown(_VOICE_HEAD, rows)


def transfer(data: Path) -> str:
    rows = []
    for corpus in ("ravdess", *CORPORA):
        listing, method = left_out(data, corpus) if corpus in CORPORA else (corpus_listing(data, corpus), load_method())
        sources = [corpus_listing(data, other) for other in CORPORA if other != corpus]
        for dataset in in_each_mode(as_recorded(data, listing) if corpus in CORPORA else measure(listing, Options())):
            found = predictions_of(Plan(listing), [(dataset, method)])
            rows.append(
                _voice_row(listing, dataset, found, peer.transferred(sources, listing, dataset.options.baseline))
            )
    return markdown(_VOICE_HEAD, rows)


def video(data: Path) -> str:
    everyone, rows = corpus_listing(data, "javanese"), []
    works = {
        "Defaults, all 10 people": Plan(everyone),
        "Defaults, the 5 unseen people": Plan(unseen_javanese(data)),
        "`--train`, 10 people": Plan(everyone, train=True),
    }
    for work, plan in works.items():
        for dataset in in_each_mode(measure(plan.listing, Options())):
            found = run_experiment(plan, dataset).predictions
            cells = (uar(found, name) for name in ("fused", "voice", "face"))
            rows.append((work, dataset.options.baseline, *cells, ece(found, "fused"), alarms(found, "fused")))
    return markdown(("Method", "Baseline", "Fused", "Voice", "Face", "ECE", "False alarms"), rows)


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


def _voice_row(listing: Listing, dataset: Dataset, found: pd.DataFrame, peers: str) -> Sequence[object]:
    name, rules = f"{NAMES[listing.path.stem]}, {found['emotion'].nunique()}", scores_of(found, "voice_rules")["uar"]
    return (
        name,
        dataset.options.baseline,
        uar(found, "voice"),
        peers,
        percent(rules),
        ece(found, "voice"),
        alarms(found, "voice"),
    )
