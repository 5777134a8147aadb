"""The neural models as sources of evidence. Each scores utterances, and gives NaN for one that it cannot read."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import log_softmax

from semo_av.arrays import FloatArray
from semo_av.baseline.personal import Baseline
from semo_av.emotions import NEUTRAL
from semo_av.formats.transcripts import Transcript
from semo_av.fusion import Modality, overlaps
from semo_av.measuring.listening import CEPSTRA, WHISPER
from semo_av.models.neural.head import HeadAdaptation, WhisperHead
from semo_av.models.neural.words import Spoken, known_share, split_words
from semo_av.people.person import Person
from semo_av.voice.catalog import CUE_NAMES
from semo_av.voice.features import PLAIN_CUES
from semo_av.voice.neural.rows import UtteranceRows

if TYPE_CHECKING:
    from semo_av.models.neural.recurrent import RecurrentModel

_PROSODY = [CUE_NAMES.index(name) for name in PLAIN_CUES]
_ENGLISH_SHARE = 0.75
"""Of a text's words, the share that the English vocabulary must hold for the text to count as English."""
_WORDED_SHARE = 0.4
"""The chance that someone who feels an emotion also puts it into words. It is a judgement, not a measurement."""


@dataclass(frozen=True)
class WhisperSource:
    classifier: WhisperHead
    fingerprint: str = ""
    name: str = "whisper_model"
    modality: Modality = "voice"

    @property
    def emotions(self) -> tuple[str, ...]:
        return self.classifier.emotions

    def log_scores(self, person: Person, baseline: Baseline) -> FloatArray:
        scores = self.classifier.log_scores(layers_of(person), baseline.adapted(self._adapt))
        return scores + np.log(len(self.emotions))

    def _adapt(self, baseline: Baseline) -> HeadAdaptation:
        # A saved baseline holds no Whisper features, and then the person's own speech serves.
        given = baseline.given if baseline.given and baseline.given.voice and baseline.given.encoded else None
        voices = [(one.voice, one.encoded) for one in ([given] if given else baseline.own) if one.voice]
        layers = [rows for voice, encoded in voices for rows in _rows(voice.start_s, encoded.get(WHISPER))]
        lengths_s = np.concatenate([np.empty(0), *(voice.end_s - voice.start_s for voice, _ in voices)])
        return self.classifier.adapt(layers, lengths_s, neutral=given is not None)


@dataclass(frozen=True)
class RecurrentSource:
    classifier: "RecurrentModel"
    fingerprint: str = ""
    language: str | None = None
    """What the user says that the language is."""
    modality: Modality = "voice"

    @property
    def name(self) -> str:
        return self.classifier.name

    @property
    def emotions(self) -> tuple[str, ...]:
        return self.classifier.emotions

    def log_scores(self, person: Person, baseline: Baseline) -> FloatArray:
        model = self.classifier
        lines = person.transcript.lines() if person.transcript else None
        utterances = spoken_in(person, self._english(lines) if lines and model.english else lines)
        readable = [bool(one.words) if self.name == "text_encoder" else one.frames is not None for one in utterances]
        scores = np.full((len(utterances), len(self.emotions)), np.nan)
        if any(readable):
            scores[readable] = model.log_scores([one for one, read in zip(utterances, readable, strict=True) if read])
        if model.english:
            # People say plain things in every tone, so plain words say little against an emotion.
            odds = np.exp(scores - scores[:, [self.emotions.index(NEUTRAL)]])
            scores = log_softmax(np.log(_WORDED_SHARE * odds + 1 - _WORDED_SHARE), axis=1)
        return scores + np.log(len(self.emotions))

    def _english(self, lines: Transcript) -> Transcript:
        """The lines that are English. One word may be in two languages, so a user's text must also be so as a whole."""
        vocabulary = self.classifier.vocabulary
        typed = lines.language == ""
        whole = self.language or ("en" if known_share("".join(lines.text[typed]), vocabulary) >= _ENGLISH_SHARE else "")
        reads = np.array([known_share(text, vocabulary) >= _ENGLISH_SHARE for text in lines.text])
        return lines.select(reads & (np.where(typed, whole, lines.language) == "en"))


def layers_of(person: Person) -> list[FloatArray | None]:
    """Whisper's pooled layers for each utterance."""
    return _rows(person.voice.start_s, person.encoded.get(WHISPER)) if person.voice else []


def spoken_in(person: Person, lines: Transcript | None) -> list[Spoken]:
    """Each utterance as the recurrent encoders read it."""
    if (voice := person.voice) is None:
        return []
    words: list[list[str]] = [[] for _ in voice.start_s]
    for utterance, text in _sentences(lines, voice.start_s, voice.end_s) if lines else ():
        words[utterance] += split_words(text)
    frames = _rows(voice.start_s, person.encoded.get(CEPSTRA))
    return list(map(Spoken, words, frames, voice.cues[:, _PROSODY]))


def _sentences(lines: Transcript, start_s: FloatArray, end_s: FloatArray) -> Iterator[tuple[int, str]]:
    """An utterance gets each whole line that it is part of, since half a sentence can mean the opposite."""
    for line, rows, shared_s in overlaps(start_s, end_s, lines.start_s, lines.end_s):
        shorter_s = np.minimum(end_s[rows] - start_s[rows], lines.end_s[line] - lines.start_s[line])
        for at in np.flatnonzero((shared_s >= shorter_s / 2) | (shared_s == shared_s.max())):
            yield rows.start + at, lines.text[line]


def _rows(start_s: FloatArray, encoded: UtteranceRows | None) -> list[FloatArray | None]:
    return [encoded.at(time_s) if encoded else None for time_s in start_s]
