"""Fitting the neural sources that a method asks for."""

import numpy as np

from semo_av.analysis.method import Method
from semo_av.analysis.neural_choice import RECURRENT, WHISPER_MODEL, recurrent_source
from semo_av.arrays import IntArray
from semo_av.errors import InputError
from semo_av.models.neural.head_training import Takes, train_head
from semo_av.people.person import Person
from semo_av.sources.whisper import RecurrentSource, WhisperSource, layers_of, spoken_in
from semo_av.training.dataset import Dataset
from semo_av.training.provenance import identities
from semo_av.voice.neural.checkpoints import find_checkpoint


def check_neural(dataset: Dataset, start: Method, rows: IntArray) -> None:
    """A model that was asked for by name must not be left out silently. ``rows`` are as for `train_neural`."""
    if start.to_train and not len(rows):
        raise InputError("a neural model needs speech from two people or more, and two utterances of each emotion")
    if "text_encoder" in start.to_train and not any(dataset.cases[at].person.transcript for at in rows):
        raise InputError("the text encoder needs words: give the manifest a transcript column, or add --transcribe")


def train_neural(
    dataset: Dataset, labels: np.ndarray, rows: IntArray, start: Method
) -> list[WhisperSource | RecurrentSource]:
    """``rows`` has the case of each labelled utterance. The shipped text encoder, if it is in use, stays as it is."""
    sources: list[WhisperSource | RecurrentSource] = [one for one in start.models if isinstance(one, RecurrentSource)]
    if not (start.to_train and len(rows)):
        return sources
    people = [dataset.cases[at].person for at in np.unique(rows)]
    lengths_s = np.concatenate([one.voice.end_s - one.voice.start_s for one in people if one.voice])
    if WHISPER_MODEL in start.to_train and start.listening.encoder:
        corpora = np.array(identities([case.trial for case in dataset.cases]))[:, 0]
        layers = [one for person in people for one in layers_of(person)]
        takes = Takes.of(layers, lengths_s, labels[rows], dataset.people[rows], rows, corpora[rows])
        sources.append(WhisperSource(train_head(takes, find_checkpoint(start.listening.encoder[0]))))
    if names := [name for name in RECURRENT if name in start.to_train]:
        worth = lengths_s / np.bincount(rows, lengths_s)[rows]
        sources += _train_recurrent(names, people, labels[rows], worth, dataset.people[rows])
    return sources


def _train_recurrent(names: list[str], people: list[Person], *columns: np.ndarray) -> list[RecurrentSource]:
    from semo_av.models.neural.recurrent_training import train_encoders

    utterances = [
        one for person in people for one in spoken_in(person, person.transcript and person.transcript.lines())
    ]
    read = np.array([one.frames is not None or names == ["text_encoder"] for one in utterances])
    labels, worth, people = (column[read] for column in columns)
    kept = [one for one, is_read in zip(utterances, read, strict=True) if is_read]
    return list(map(RecurrentSource, train_encoders(names, kept, labels, worth, people, recurrent_source().classifier)))
