"""A head on Whisper's encoder as a source of evidence."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self

import numpy as np

from semo_av.arrays import FloatArray
from semo_av.baseline.personal import Baseline
from semo_av.errors import InputError
from semo_av.extractor import Extractor
from semo_av.models.neural.head import HeadAdaptation, WhisperHead
from semo_av.people.person import Person
from semo_av.sources.source import Ensemble, ModelChoice, Need, Source, Stored, TrainingSet
from semo_av.voice.extractors import WHISPER
from semo_av.voice.neural.checkpoints import Checkpoint, find_checkpoint
from semo_av.voice.neural.rows import rows_at

DEFAULT_ENCODER = "openai/whisper-small"
WHISPER_MODEL = "whisper_model"


class WhisperSource(Source):
    kinds, modality = (WHISPER_MODEL,), "voice"
    classifier: WhisperHead

    def score(self, person: Person, baseline: Baseline) -> FloatArray:
        scores = self.classifier.log_scores(layers_of(person), baseline.adapted(self._adapt))
        return scores + np.log(len(self.emotions))

    def _adapt(self, baseline: Baseline) -> HeadAdaptation:
        # A saved baseline holds no Whisper features, and then the person's own speech serves.
        given = baseline.given if baseline.given and baseline.given.voice and baseline.given.extracted else None
        voices = [(one.voice, one.extracted) for one in ([given] if given else baseline.own) if one.voice]
        layers = [rows for voice, extracted in voices for rows in rows_at(voice.start_s, extracted.get(WHISPER.name))]
        lengths_s = np.concatenate([np.empty(0), *(voice.end_s - voice.start_s for voice, _ in voices)])
        return self.classifier.adapt(layers, lengths_s, baseline.assumptions, neutral=given is not None)

    @classmethod
    def training_needs(cls, start: Ensemble) -> list[Extractor]:
        return [_reading(_to_train_on(start))] if WHISPER_MODEL in start.asked else []

    @classmethod
    def fit(cls, trials: TrainingSet, start: Ensemble) -> Iterator[Source]:
        if WHISPER_MODEL not in start.asked or not len(rows := trials.utterances):
            return
        from semo_av.models.neural.head_training import Takes, train_head

        layers = [one for person in trials.speakers for one in layers_of(person)]
        lengths_s = np.concatenate([one.voice.end_s - one.voice.start_s for one in trials.speakers if one.voice])
        takes = Takes.of(layers, lengths_s, trials.labels[rows], trials.names[rows], rows, trials.corpora[rows])
        yield cls(train_head(takes, _to_train_on(start)), (Need.of(WHISPER),))

    def save(self, folder: Path) -> Sequence[str]:
        return self.classifier.save(folder)

    @classmethod
    def load(cls, stored: Stored, choice: ModelChoice) -> Self:
        head, need = WhisperHead.load(stored.folder), stored.need(WHISPER)
        if choice.training:  # Only the name of its encoder is used.
            return cls(head, (need,))
        checkpoint = find_checkpoint(os.fspath(choice.encoder or head.encoder))
        if head.encoder_fingerprint != checkpoint.fingerprint():
            raise InputError(
                f"{checkpoint.name}: the head was trained on other weights, those of {head.encoder}; "
                "give those as --encoder, or train a head on these"
            )
        return cls(head, (replace(need, extractor=_reading(checkpoint, head.layers[-1])),))


def layers_of(person: Person) -> list[FloatArray | None]:
    """Whisper's pooled layers for each utterance."""
    return rows_at(person.voice.start_s, person.extracted.get(WHISPER.name)) if person.voice else []


def _to_train_on(start: Ensemble) -> Checkpoint:
    earlier = (source.classifier.encoder for source in start.sources if source.kind == WHISPER_MODEL)
    return find_checkpoint(os.fspath(start.choice.encoder or next(earlier, DEFAULT_ENCODER)))


def _reading(checkpoint: Checkpoint, depth: int | None = None) -> Extractor:
    return WHISPER.using(
        encoder=(checkpoint.name, checkpoint.fingerprint()), depth=depth or checkpoint.middle_layers[-1]
    )
