"""Train the shipped head on Whisper's encoder, from the corpora whose licences allow it.

python -m scripts.build_whisper_head DATA
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from scripts.corpus_listings import corpus_listing
from scripts.voice_corpora import CORPORA
from semo_av.analysis.method import Method, load_method
from semo_av.batch.options import Options
from semo_av.models.neural.stored import SHIPPED
from semo_av.sources.registry import save_sources
from semo_av.sources.source import Source
from semo_av.sources.whisper import WhisperSource
from semo_av.training.dataset import Dataset, measure
from semo_av.training.fitting import training_set


def untrained(encoder: str | None = None) -> Method:
    return load_method(model="whisper", encoder=encoder, training=True)


def encoded(data: Path, corpus: str) -> Dataset:
    return measure(corpus_listing(data, corpus), Options("voice", needs=untrained().ensemble.needs))


def fit_head(datasets: list[Dataset], start: Method) -> Source:
    """A recording that its corpus marks as flawed is left out."""
    cases = [case for dataset in datasets for case in dataset.cases if not case.trial.columns.get("flaw")]
    joined = replace(datasets[0], cases=tuple(cases), positions=np.arange(len(cases)))
    [source] = WhisperSource.fit(training_set(joined, start), start.ensemble)
    return source


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help=f"the folder that holds {', '.join(CORPORA)}")
    data = parser.parse_args().data
    save_sources([fit_head([encoded(data, corpus) for corpus in CORPORA], untrained())], SHIPPED / "whisper")
