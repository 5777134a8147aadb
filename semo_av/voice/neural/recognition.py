"""Timed words from Whisper.

Whisper invents words for silence and music. It is therefore given only the utterances that are a voice, packed into
its 30 s windows with the time between them cut out, and a window that it doubts gives no words.
"""

import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import torch

from semo_av.arrays import FloatArray
from semo_av.formats.transcripts import Transcript
from semo_av.media.info import SAMPLE_RATE_HZ
from semo_av.voice.extract import voices_among
from semo_av.voice.neural.checkpoints import find_checkpoint
from semo_av.voice.neural.device import find_gpu
from semo_av.voice.segmenter import Utterance

_WINDOW_S = 29.0
_GAP_S = 0.4
_LEVEL = 0.05
_SHORTEST_WORD_S = 0.02
_LEAST_MEAN_WORD_S = 0.05
"""Invented words match no part of the sound, so Whisper gives them next to no time."""
_LONGEST_PAUSE_IN_A_LINE_S = 1.0
_MOST_WORDS_IN_A_LINE = 40
_MOST_TOKENS_A_SECOND = 14
_MOST_COMPRESSION = 2.4
"""Text that compresses better than this is the decoder going round in a loop."""
_NO_SPEECH = 0.5
_LEAST_LOG_PROBABILITY = -1.5
_UNSPACED = ("ja", "lo", "my", "th", "yue", "zh")
_SENTENCE_END = re.compile(r"[.!?…。！？؟।]\W*$")
_NOT_SPOKEN = re.compile(r"\W*([\[(*♪].*[\])*♪])?\W*")
"""Subtitles, which Whisper learnt from, describe other sounds in brackets."""

Word = tuple[float, float, str, str]
"""Start, end, text and language."""


class Recognizer:
    def __init__(self, name: str) -> None:
        from transformers import WhisperForConditionalGeneration, WhisperProcessor

        folder = find_checkpoint(name).folder
        self._processor: Any = WhisperProcessor.from_pretrained(folder)
        self._model: Any = WhisperForConditionalGeneration.from_pretrained(folder, dtype=torch.float32)
        self._model.to(find_gpu() or "cpu").eval()
        self._settings: Any = self._model.generation_config
        self._languages = {token[2:-2]: number for token, number in getattr(self._settings, "lang_to_id", {}).items()}

    @torch.inference_mode()
    def words(self, window: list[Utterance], language: str | None) -> list[Word]:
        samples, offsets_s = _packed(window)
        heard = self._processor(samples, sampling_rate=SAMPLE_RATE_HZ, return_attention_mask=True, return_tensors="pt")
        heard = heard.to(self._model.device)
        encoded = self._model.get_encoder()(heard.input_features)
        likeliest, no_speech = self._first_impression(encoded)
        if no_speech > _NO_SPEECH:
            return []
        spoken = language or likeliest
        most_tokens = round(8 + _MOST_TOKENS_A_SECOND * len(samples) / SAMPLE_RATE_HZ)
        tokens, edges_s, log_probability = self._decode(encoded, heard.attention_mask, spoken, most_tokens)
        text = self._processor.tokenizer.decode(tokens)
        loops = len(tokens) >= most_tokens or len(text.encode()) > _MOST_COMPRESSION * len(zlib.compress(text.encode()))
        if loops or log_probability < _LEAST_LOG_PROBABILITY:
            # One odd utterance must not cost the others their words.
            halves = (window[: len(window) // 2], window[len(window) // 2 :]) if len(window) > 1 else ()
            return [word for half in halves for word in self.words(half, language)]
        words = [
            (*_on_the_clock(edges_s[first], edges_s[last], window, offsets_s), word, spoken)
            for first, last, word in (() if _NOT_SPOKEN.fullmatch(text) else self._split(tokens, spoken))
        ]
        return words if sum(end_s - start_s for start_s, end_s, *_ in words) > _LEAST_MEAN_WORD_S * len(words) else []

    def _first_impression(self, encoded: Any) -> tuple[str, float]:
        """The likeliest language, and the chance that there is no speech: both are in the first token's odds."""
        start = torch.tensor([[self._settings.decoder_start_token_id]], device=self._model.device)
        chances = self._model(encoder_outputs=encoded, decoder_input_ids=start).logits[0, 0].softmax(0)
        language = max(self._languages, key=lambda code: chances[self._languages[code]], default="en")
        return language, float(chances[self._settings.no_timestamps_token_id - 1])

    def _decode(self, encoded: Any, mask: Any, language: str, most: int) -> tuple[list[int], list[float], float]:
        """The text's tokens, the time at which each begins and the last ends, and their mean log probability."""
        written = self._model.generate(
            encoder_outputs=encoded,
            attention_mask=mask,
            max_length=most,
            return_token_timestamps=True,
            return_dict_in_generate=True,
            output_scores=True,
            **({"language": language, "task": "transcribe"} if self._languages else {}),
        )
        steps = len(written["scores"])
        tokens = written["sequences"][0, -steps:].tolist()
        log_probabilities = [row[0].log_softmax(0)[token] for row, token in zip(written["scores"], tokens, strict=True)]
        # The library stamps a token when the next one is read, which is at its end.
        edges_s = written["token_timestamps"][0, -steps - 1 :].tolist()
        count = next((at for at, token in enumerate(tokens) if token >= self._settings.eos_token_id), steps)
        return tokens[:count], edges_s[: count + 1], float(torch.stack(log_probabilities).mean())

    def _split(self, tokens: list[int], language: str) -> Iterator[tuple[int, int, str]]:
        """Each word's range of tokens, and its text."""
        decode, first = self._processor.tokenizer.decode, 0
        for at in range(1, len(tokens) + 1):
            word, following = decode(tokens[first:at]), decode(tokens[at : at + 4])
            # A token may hold only some of a character's bytes.
            unspaced = language in _UNSPACED and following[:1].isalnum() and not word.endswith("\ufffd")
            if at == len(tokens) or following.startswith(" ") or unspaced:
                yield first, at, word
                first = at


def transcribe(utterances: Iterable[Utterance], name: str, language: str | None = None) -> Transcript:
    """Without a ``language``, Whisper finds each window's."""
    words = [word for window in _windows(utterances) for word in _recognizer(name).words(window, language)]
    start_s, end_s = np.array([word[:2] for word in words], float).reshape(-1, 2).T.round(3)
    text, languages = (np.array([word[column] for word in words], str) for column in (2, 3))
    return Transcript(start_s, end_s, text, np.fromiter(_line_openings(words), bool), languages)


@lru_cache(maxsize=1)
def _recognizer(name: str) -> Recognizer:
    return Recognizer(name)


def _windows(utterances: Iterable[Utterance]) -> Iterator[list[Utterance]]:
    window: list[Utterance] = []
    for utterance in utterances:
        if sum(one.end_s - one.start_s + _GAP_S for one in (*window, utterance)) > _WINDOW_S:
            yield window
            window = []
        window.append(utterance)
    if window:
        yield window


def _packed(window: list[Utterance]) -> tuple[FloatArray, FloatArray]:
    """The utterances at one level with the pauses cut short, and where each begins among those samples."""
    parts, previous_end_s = [], -np.inf
    for utterance in window:
        # Unbroken speech is cut into utterances too, and a pause put in there would break a word.
        pause_s = min(max(utterance.start_s - previous_end_s, 0), _GAP_S)
        parts += [np.zeros(round(pause_s * SAMPLE_RATE_HZ)), _LEVEL * utterance.samples / utterance.samples.std()]
        previous_end_s = utterance.end_s
    offsets_s = np.cumsum([len(part) for part in parts])[::2] / SAMPLE_RATE_HZ
    return np.concatenate([*parts, np.zeros(round(_GAP_S * SAMPLE_RATE_HZ))], dtype=np.float32), offsets_s


def _on_the_clock(from_s: float, to_s: float, window: list[Utterance], offsets_s: FloatArray) -> tuple[float, float]:
    """A word's times in the recording. It lies inside the utterance that it overlaps most."""
    lengths_s = np.array([utterance.end_s - utterance.start_s for utterance in window])
    at = np.argmax(np.minimum(offsets_s + lengths_s, to_s) - np.maximum(offsets_s, from_s))
    start_s = np.clip(from_s - offsets_s[at], 0, lengths_s[at] - _SHORTEST_WORD_S)
    end_s = np.clip(to_s - offsets_s[at], start_s + _SHORTEST_WORD_S, lengths_s[at])
    return window[at].start_s + start_s, window[at].start_s + end_s


def _line_openings(words: list[Word]) -> Iterator[bool]:
    length = 0
    for last, word in zip([None, *words], words, strict=False):
        ended = last is None or _SENTENCE_END.search(last[2]) or word[0] - last[1] > _LONGEST_PAUSE_IN_A_LINE_S
        length = 1 if ended or length == _MOST_WORDS_IN_A_LINE else length + 1
        yield length == 1


def measure(utterances: Iterable[Utterance], recognizer: Sequence[str], language: str | None) -> Transcript:
    """``recognizer`` is a checkpoint's name and fingerprint."""
    return transcribe(voices_among(utterances), recognizer[0], language)
