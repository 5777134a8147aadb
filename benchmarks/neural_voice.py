"""The head on Whisper's encoder, alone, on people whom it has not heard.

    python -m benchmarks.neural_voice DATA [--encoder NAME] [--takes N] [CORPUS ...]

It gives the `whisper_model` figures of `semo-av evaluate --train --model whisper`, with the same folds. It fits nothing
else, and fits each fold once for both baselines, so it takes far less time. RAVDESS and the Javanese videos
are then scored by the shipped head, which has heard neither.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from scripts.build_whisper_head import CORPORA, listed, measured, untrained
from semo_av.analysis.method import Method, load_method
from semo_av.batch.run import baselines_of
from semo_av.evaluation.dataset import Dataset
from semo_av.evaluation.folds import person_folds
from semo_av.evaluation.neural_training import train_neural
from semo_av.evaluation.training import utterance_rows
from semo_av.evaluation.verdicts import answers, condition_scores, judge

MODES = ("single", "adapted")


def predicted(dataset: Dataset, method: Method, emotions: tuple[str, ...]) -> np.ndarray:
    """Shape (cases, baselines). The rules are left out, since only the head's answers are wanted."""
    method = replace(method, rules=replace(method.rules, rules=()))
    columns = []
    for mode in MODES:
        judgement = judge(dataset, method, baselines_of(dataset.cases, method, mode))
        columns.append(answers(condition_scores(judgement)["whisper_model"], judgement.emotions, emotions)["predicted"])
    return np.column_stack(columns)


def summary(dataset: Dataset, found: np.ndarray) -> str:
    """Each baseline's UAR, with a 95% interval from resampling people."""
    people = dataset.people[:, None] == np.unique(dataset.people)
    labels = (dataset.labels[:, None] == np.array(dataset.emotions)).astype(float)
    draws = np.random.default_rng(0).multinomial(people.shape[1], np.full(people.shape[1], 1 / people.shape[1]), 1000)
    counts = np.vstack([np.ones(people.shape[1]), draws]) @ people.T
    parts = []
    for mode, right in zip(MODES, dataset.labels == found.T, strict=True):
        uar = 100 * np.mean(counts * right @ labels / (counts @ labels).clip(1), axis=1)
        parts.append("{} {:.1f} ({:.0f} to {:.0f})".format(mode, uar[0], *np.quantile(uar[1:], [0.025, 0.975])))
    return f"{len(dataset.cases)} recordings: " + ", ".join(parts)


def cross_validate(dataset: Dataset, start: Method) -> str:
    found, layers = np.empty((len(dataset.cases), len(MODES)), object), []
    for fold in person_folds(dataset.people.tolist()):
        labels = np.where(fold.train, dataset.labels, "")
        [source] = train_neural(dataset, labels, utterance_rows(dataset, labels), start)
        found[fold.test] = predicted(dataset.select(fold.test), replace(start, models=(source,)), dataset.emotions)
        layers.append("{0[0]}-{0[1]}".format(np.array(source.classifier.layers)[[0, -1]]))
    return f"{summary(dataset, found)}; layers {' '.join(layers)}"


def shipped(dataset: Dataset) -> str:
    method = load_method(model="whisper")
    method = replace(method, models=tuple(model for model in method.models if model.name == "whisper_model"))
    known = dataset.select(np.isin(dataset.labels, method.models[0].emotions))
    return summary(known, predicted(known, method, known.emotions))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("corpora", nargs="*", default=["emodb", "ravdess", "crema-d", "javanese"])
    parser.add_argument("--encoder")
    parser.add_argument("--takes", type=int, help="use this many of each person's each emotion")
    arguments = parser.parse_intermixed_args()
    for corpus in arguments.corpora:
        start = untrained(arguments.encoder)
        dataset = measured(listed(arguments.data, corpus, arguments.takes), start)
        print(f"{corpus}, trained in folds, {cross_validate(dataset, start)}", flush=True)
        if corpus not in CORPORA and not arguments.encoder:
            print(f"{corpus}, shipped head, {shipped(dataset)}", flush=True)
