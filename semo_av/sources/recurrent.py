"""The recurrent encoders, of sound, of words or of both, as sources of evidence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
from scipy.special import log_softmax

from semo_av.arrays import FloatArray
from semo_av.baseline.personal import Baseline
from semo_av.emotions import NEUTRAL
from semo_av.errors import InputError
from semo_av.extractor import Extractor
from semo_av.formats.transcripts import Transcript
from semo_av.fusion import overlaps
from semo_av.models.neural.stored import SHIPPED
from semo_av.models.neural.words import Spoken, known_share, split_words
from semo_av.people.person import Person
from semo_av.sources.source import Ensemble, ModelChoice, Need, Source, Stored, TrainingSet
from semo_av.voice.extractors import CEPSTRA, VOICE_FEATURES
from semo_av.voice.features import PLAIN_CUES
from semo_av.voice.neural.rows import rows_at

if TYPE_CHECKING:
    from semo_av.models.neural.recurrent import RecurrentModel

_TEXT = "text_encoder"
_PROSODY = Need.of(VOICE_FEATURES, PLAIN_CUES)
_ENGLISH_SHARE = 0.75
"""Of a text's words, the share that the English vocabulary must hold for the text to count as English."""


@dataclass(frozen=True, eq=False)
class RecurrentSource(Source):
    kinds, modality = ("audio_encoder", _TEXT, "dual_encoder"), "voice"
    classifier: "RecurrentModel"
    language: str | None = None
    """What the user says that the language is."""

    @property
    def kind(self) -> str:
        return self.classifier.name

    def score(self, person: Person, baseline: Baseline) -> FloatArray:
        model = self.classifier
        lines = person.transcript.lines() if person.transcript else None
        utterances = spoken_in(person, self._english(lines) if lines and model.english else lines)
        readable = [bool(one.words) if self.name == _TEXT else one.frames is not None for one in utterances]
        scores = np.full((len(utterances), len(self.emotions)), np.nan)
        if any(readable):
            scores[readable] = model.log_scores([one for one, read in zip(utterances, readable, strict=True) if read])
        if model.english:
            # People say plain things in every tone, so plain words say little against an emotion.
            odds = np.exp(scores - scores[:, [self.emotions.index(NEUTRAL)]])
            share = baseline.assumptions.worded_share
            scores = log_softmax(np.log(share * odds + 1 - share), axis=1)
        return scores + np.log(len(self.emotions))

    def _english(self, lines: Transcript) -> Transcript:
        """The lines that are English. One word may be in two languages, so a user's text must also be so as a whole."""
        vocabulary = self.classifier.vocabulary
        typed = lines.language == ""
        whole = self.language or ("en" if known_share("".join(lines.text[typed]), vocabulary) >= _ENGLISH_SHARE else "")
        reads = np.array([known_share(text, vocabulary) >= _ENGLISH_SHARE for text in lines.text])
        return lines.select(reads & (np.where(typed, whole, lines.language) == "en"))

    @classmethod
    def training_needs(cls, start: Ensemble) -> list[Extractor]:
        return [need.extractor for kind in cls.kinds if kind in start.asked for need in _needs(kind)]

    @classmethod
    def fit(cls, trials: TrainingSet, start: Ensemble) -> Iterator[Source]:
        """The shipped text encoder, if it is in use, stays as it is."""
        yield from (one for one in start.sources if one.kind in cls.kinds and one.kind not in start.asked)
        rows, kinds = trials.utterances, [kind for kind in cls.kinds if kind in start.asked]
        if not (kinds and len(rows)):
            return
        from semo_av.models.neural.recurrent import RecurrentModel
        from semo_av.models.neural.recurrent_training import train_encoders

        speakers = trials.speakers
        if _TEXT in kinds and not any(person.transcript for person in speakers):
            raise InputError("the text encoder needs words: give the manifest a transcript column, or add --transcribe")
        said = [
            one for person in speakers for one in spoken_in(person, person.transcript and person.transcript.lines())
        ]
        read = np.flatnonzero([one.frames is not None or kinds == [_TEXT] for one in said])
        lengths_s = np.concatenate([one.voice.end_s - one.voice.start_s for one in speakers if one.voice])
        worth = lengths_s / np.bincount(rows, lengths_s)[rows]
        labels, names, english = (
            trials.labels[rows[read]],
            trials.names[rows[read]],
            RecurrentModel.load(SHIPPED / "text", _TEXT),
        )
        for model in train_encoders(kinds, [said[at] for at in read], labels, worth[read], names, english):
            yield cls(model, _needs(model.name))

    def save(self, folder: Path) -> Sequence[str]:
        return self.classifier.save(folder)

    @classmethod
    def load(cls, stored: Stored, choice: ModelChoice) -> Self:
        from semo_av.models.neural.recurrent import RecurrentModel

        needs = tuple(stored.need(need.extractor, need.names) for need in _needs(stored.kind))
        return cls(RecurrentModel.load(stored.folder, stored.kind), needs, choice.language)


def _needs(kind: str) -> tuple[Need, ...]:
    return () if kind == _TEXT else (Need.of(CEPSTRA), _PROSODY)


def spoken_in(person: Person, lines: Transcript | None) -> list[Spoken]:
    """Each utterance as the recurrent encoders read it."""
    if (voice := person.voice) is None:
        return []
    words: list[list[str]] = [[] for _ in voice.start_s]
    for utterance, text in _sentences(lines, voice.start_s, voice.end_s) if lines else ():
        words[utterance] += split_words(text)
    frames = rows_at(voice.start_s, person.extracted.get(CEPSTRA.name))
    return list(map(Spoken, words, frames, voice.features[:, _PROSODY.positions]))


def _sentences(lines: Transcript, start_s: FloatArray, end_s: FloatArray) -> Iterator[tuple[int, str]]:
    """An utterance gets each whole line that it is part of, since half a sentence can mean the opposite."""
    for line, rows, shared_s in overlaps(start_s, end_s, lines.start_s, lines.end_s):
        shorter_s = np.minimum(end_s[rows] - start_s[rows], lines.end_s[line] - lines.start_s[line])
        for at in np.flatnonzero((shared_s >= shorter_s / 2) | (shared_s == shared_s.max())):
            yield rows.start + at, lines.text[line]
