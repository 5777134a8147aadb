"""What the neural models need measured, beyond the voice's cues: asking for it, and measuring it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from semo_av.arrays import FloatArray
from semo_av.formats.transcripts import Transcript
from semo_av.measuring.feature_sets import measure_each
from semo_av.voice.neural.rows import UtteranceRows

if TYPE_CHECKING:
    from semo_av.voice.segmenter import Utterance

WHISPER, CEPSTRA, WORDS = "whisper", "cepstra", "words"


@dataclass(frozen=True)
class Listening:
    """A checkpoint comes with its fingerprint, so that the cache notices when a folder's weights are replaced."""

    encoder: tuple[str, str] | None = None
    depth: int = 0
    """How many of the encoder's layers to run."""
    cepstra: bool = False
    recognizer: tuple[str, str] | None = None
    language: str | None = None
    sets: tuple[str, ...] = ()
    """Kinds from `feature_sets`."""

    def settings(self, kind: str) -> dict[str, Any] | None:
        """The keywords for one kind's measuring function, or `None` where it is not wanted."""
        if kind == WHISPER:
            return {"encoder": self.encoder, "depth": self.depth} if self.encoder else None
        if kind == WORDS:
            return {"recognizer": self.recognizer, "language": self.language} if self.recognizer else None
        return {} if self.cepstra else None

    def record(self) -> dict[str, str]:
        """For the settings of a run's record."""
        checkpoints = {"encoder": self.encoder, "recognizer": self.recognizer}
        used = {name: f"{found[0]} ({found[1]})" for name, found in checkpoints.items() if found}
        return used | ({"language": self.language} if self.language else {})


def measure_layers(utterances: Iterable["Utterance"], encoder: Sequence[str], depth: int) -> UtteranceRows:
    from semo_av.voice.neural.encoder import load_encoder

    return UtteranceRows.of((one.start_s, load_encoder(encoder[0], depth).pooled(one.samples)) for one in utterances)


def measure_cepstra(utterances: Iterable["Utterance"]) -> UtteranceRows:
    from semo_av.voice.neural.cepstra import cepstral_frames

    return UtteranceRows.of((one.start_s, cepstral_frames(one.samples)) for one in utterances)


def measure_words(utterances: Iterable["Utterance"], recognizer: Sequence[str], language: str | None) -> Transcript:
    from semo_av.voice.neural.recognition import transcribe

    return transcribe(utterances, recognizer[0], language)


def encode_samples(samples: FloatArray, listening: Listening) -> dict[str, UtteranceRows]:
    """For sound in memory, in this process."""
    from semo_av.voice.extract import find_utterances, voices_among

    measures: dict[str, Callable[..., UtteranceRows]] = {WHISPER: measure_layers, CEPSTRA: measure_cepstra}
    sets = {name: measure_each(name, find_utterances([samples], 0.0, (0.0, np.inf))) for name in listening.sets}
    return sets | {
        kind: measure(voices_among(find_utterances([samples], 0.0, (0.0, np.inf))), **settings)
        for kind, measure in measures.items()
        if (settings := listening.settings(kind)) is not None
    }
