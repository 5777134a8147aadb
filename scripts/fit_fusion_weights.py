"""Print the fusion weights of least log loss: python -m scripts.fit_fusion_weights DATA

rules/default/fusion.yaml says how the shipped ones follow from these. The weights are also the calibration, so voices
are judged by sources that were fitted without them.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from scripts.corpus_listings import corpus_listing, in_each_mode
from scripts.face_checks import held_out_faces
from scripts.held_out_voice import as_recorded, left_out, unseen_actors
from scripts.voice_corpora import CORPORA
from semo_av.analysis.method import Method, load_method
from semo_av.batch.options import Options
from semo_av.rules.writing import to_yaml
from semo_av.training.dataset import Dataset, Listing, measure
from semo_av.training.fusion_weights import Lesson, fit_weights, lessons_of
from semo_av.training.provenance import FUSION_PEOPLE
from semo_av.training.verdicts import judge

_PEOPLE_A_CORPUS = 10
_NEW_CORPUS, _KNOWN_CORPUS = 30, 600
"""What a body of material counts as, in independent trials.

No weight suits both kinds; this balance keeps known kinds of voice calibrated. A model that lacks a whole corpus is
far weaker than the shipped one, so the new corpora overstate what the rules add.
"""


def people(data: Path) -> Iterator[tuple[Dataset, Method, float]]:
    """Video of a new corpus, voices of each corpus as if it were new, and new voices of a known corpus."""
    javanese = corpus_listing(data, "javanese")
    chosen = Listing(javanese.path, tuple(trial for trial in javanese.trials if trial.person in FUSION_PEOPLE))
    yield measure(chosen, Options()), load_method(), _NEW_CORPUS
    for corpus in CORPORA:
        listing, method = left_out(data, corpus)
        heard = as_recorded(data, listing)
        yield heard.select(np.isin(heard.people, np.unique(heard.people)[:_PEOPLE_A_CORPUS])), method, _NEW_CORPUS
    listing = corpus_listing(data, "crema-d")
    heard, folds = as_recorded(data, listing), list(unseen_actors(data, listing))
    for test, method in folds:
        yield heard.select(test[heard.positions]), method, _KNOWN_CORPUS / len(folds)


def lessons(data: Path) -> Iterator[Lesson]:
    yield from held_out_faces(data, 2 * _NEW_CORPUS)
    for measured, method, trials in people(data):
        for dataset in in_each_mode(measured):
            yield from lessons_of(judge(dataset, method), dataset.labels, dataset.emotions, trials / len(dataset.cases))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the corpora")
    weights = fit_weights(list(lessons(parser.parse_args().data)))
    print(to_yaml({"fusion": weights}))
