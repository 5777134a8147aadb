"""Train the shipped head on Whisper's encoder, from the corpora whose licences allow it.

python -m scripts.build_whisper_head DATA
"""

import argparse
import tempfile
from pathlib import Path

import pandas as pd

from semo_av.analysis.method import Method, load_method
from semo_av.analysis.neural_choice import NeuralChoice
from semo_av.batch.inputs import Selection
from semo_av.batch.options import Options
from semo_av.emotions import EMOTIONS
from semo_av.evaluation.corpora import import_corpus, one_per_performance
from semo_av.evaluation.dataset import Dataset, measure, read_listing
from semo_av.evaluation.neural_training import train_neural
from semo_av.evaluation.training import utterance_rows
from semo_av.models.neural.stored import SHIPPED

CORPORA = ("emodb", "crema-d", "banglaser")
TAKES = {"crema-d": 2, "banglaser": 2}
"""Recordings of each person in each emotion. It keeps a rebuild to eight minutes on one core."""


def listed(data: Path, corpus: str, takes: int | None = None) -> pd.DataFrame:
    """A corpus's spoken recordings. A smaller number of ``takes`` gives a subset of what a larger one gives."""
    table = one_per_performance(import_corpus(corpus, data / corpus))
    table = table[table["vocal"] == "speech"] if "vocal" in table else table
    if takes := takes or TAKES.get(corpus):
        sound = table[table["flaw"] == ""] if "flaw" in table else table
        table = sound.sample(frac=1, random_state=0).groupby(["person", "emotion"]).head(takes).sort_index()
    return table.assign(path=[data.resolve() / corpus / path for path in table["path"]])


def measured(table: pd.DataFrame, start: Method) -> Dataset:
    with tempfile.TemporaryDirectory() as folder:
        table.assign(person=table["corpus"] + " " + table["person"]).to_csv(Path(folder, "listed.csv"), index=False)
        listing = read_listing(Path(folder, "listed.csv"), Selection())
    return measure(listing, Options("voice", listening=start.listening))


def untrained(encoder: str | None = None) -> Method:
    return load_method(model="whisper", neural=NeuralChoice(encoder=encoder, training=True))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the corpora")
    parser.add_argument("--takes", type=int, help="use this many of each person's each emotion")
    arguments, start = parser.parse_args(), untrained()
    rows = pd.concat([listed(arguments.data, corpus, arguments.takes) for corpus in CORPORA])
    dataset = measured(rows[rows["emotion"].isin(EMOTIONS)], start)
    [source] = train_neural(dataset, dataset.labels, utterance_rows(dataset, dataset.labels), start)
    source.classifier.save(SHIPPED / "whisper")
    print(f"{len(dataset.cases)} recordings of {len(set(dataset.people))} people")
