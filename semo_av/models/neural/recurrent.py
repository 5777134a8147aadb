"""The dual recurrent encoder: one GRU reads the sound, another the words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_sequence

from semo_av.arrays import FloatArray
from semo_av.models.neural.stored import opened_model, save_model
from semo_av.models.neural.words import MOST_WORDS, Spoken

EMBEDDING = 300
UNKNOWN = 0
_STACKED = 4
"""Frames to a step. A GRU remembers an utterance better in 40 ms steps, and reads it four times as fast."""
_AUDIO_STATE, _TEXT_STATE = 64, 128
_DROPOUT, _WORD_DROPOUT = 0.3, 0.1
_BATCH = 256


def _last_states(gru: nn.GRU, steps: Tensor, lengths: list[int]) -> Tensor:
    """Both directions' last states, side by side."""
    states = gru(pack_padded_sequence(steps, torch.tensor(lengths), batch_first=True, enforce_sorted=False))[1]
    return torch.cat(list(states), dim=1)


class Scaling(nn.Module):
    """Standardises its input. A missing value counts as average."""

    centre: Tensor
    scale: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(width))
        self.register_buffer("scale", torch.ones(width))

    def fit(self, rows: FloatArray) -> None:
        seen = np.ma.masked_invalid(rows.astype(float))
        self.centre[:] = torch.tensor(seen.mean(axis=0).filled(0))
        self.scale[:] = torch.tensor(seen.std(axis=0).filled(0) + 1e-3)

    def forward(self, rows: Tensor) -> Tensor:
        return ((rows - self.centre) / self.scale).nan_to_num().clamp(-4, 4)


class AudioEncoder(nn.Module):
    """The GRU's last state over MFCC frames, joined to the prosodic cues."""

    def __init__(self, orders: int, cues: int) -> None:
        super().__init__()
        self.frames, self.prosody = Scaling(orders), Scaling(cues)
        self.gru = nn.GRU(_STACKED * orders, _AUDIO_STATE, batch_first=True, bidirectional=True)
        self.width = 2 * _AUDIO_STATE + cues

    def forward(self, batch: Sequence[Spoken]) -> Tensor:
        frames = [torch.tensor(one.frames, dtype=torch.float32) for one in batch]
        lengths = [len(rows) // _STACKED for rows in frames]
        steps = self.frames(pad_sequence(frames, batch_first=True)[:, : max(lengths) * _STACKED])
        if self.training:
            # Another microphone adds a constant to each cepstral coefficient.
            steps = steps + 0.5 * torch.randn(len(batch), 1, steps.shape[2])
        state = _last_states(self.gru, steps.reshape(len(batch), max(lengths), -1), lengths)
        prosody = self.prosody(torch.tensor(np.array([one.prosody for one in batch]), dtype=torch.float32))
        return torch.cat([nn.functional.dropout(state, _DROPOUT, self.training), prosody], dim=1)


class TextEncoder(nn.Module):
    """The GRU's last state over word embeddings. No words give a state of zero."""

    width = 2 * _TEXT_STATE

    def __init__(self, vocabulary: Sequence[str]) -> None:
        super().__init__()
        self.numbers = {word: number for number, word in enumerate(vocabulary, UNKNOWN + 1)}
        self.embedding = nn.Embedding(len(vocabulary) + 1, EMBEDDING)
        self.gru = nn.GRU(EMBEDDING, _TEXT_STATE, batch_first=True, bidirectional=True)
        self.dropout = nn.Dropout(_DROPOUT)

    def forward(self, batch: Sequence[Spoken]) -> Tensor:
        rows = [[self.numbers.get(word, UNKNOWN) for word in one.words[:MOST_WORDS]] or [UNKNOWN] for one in batch]
        numbers = pad_sequence([torch.tensor(row) for row in rows], batch_first=True)
        if self.training:
            numbers = numbers.where(torch.rand(numbers.shape) > _WORD_DROPOUT, UNKNOWN)
        state = _last_states(self.gru, self.dropout(self.embedding(numbers)), [len(row) for row in rows])
        return self.dropout(state) * torch.tensor([bool(one.words) for one in batch])[:, None]


class RecurrentNetwork(nn.Module):
    """A softmax head on the state of one encoder, or on the states of both, joined."""

    def __init__(self, emotions: int, audio: AudioEncoder | None = None, text: TextEncoder | None = None) -> None:
        super().__init__()
        self.audio, self.text = audio, text
        self.head = nn.Linear(sum(encoder.width for encoder in (audio, text) if encoder), emotions)

    def forward(self, batch: Sequence[Spoken]) -> Tensor:
        return self.head(torch.cat([encoder(batch) for encoder in (self.audio, self.text) if encoder], dim=1))

    @torch.no_grad()
    def logits(self, utterances: Sequence[Spoken]) -> Tensor:
        self.eval()
        return torch.cat([self(utterances[at : at + _BATCH]) for at in range(0, len(utterances), _BATCH)])


@dataclass(frozen=True)
class RecurrentModel:
    emotions: tuple[str, ...]
    network: RecurrentNetwork
    english: bool = False
    """Whether it learnt from English writing, rather than from the transcripts of a study's own speech."""

    @property
    def name(self) -> str:
        audio, text = self.network.audio, self.network.text
        return f"{'dual' if audio and text else 'audio' if audio else 'text'}_encoder"

    @cached_property
    def vocabulary(self) -> dict[str, int]:
        return self.network.text.numbers if self.network.text else {}

    def log_scores(self, utterances: Sequence[Spoken]) -> FloatArray:
        """Log posteriors under equal priors, of shape (utterances, emotions)."""
        return self.network.logits(utterances).log_softmax(dim=1).double().numpy()

    def save(self, folder: Path) -> list[str]:
        arrays = {name: tensor.numpy() for name, tensor in self.network.state_dict().items()}
        if self.english:
            # A whole language's embeddings are most of the file, and lose nothing in a byte each.
            step = np.abs(arrays["text.embedding.weight"]).max() / 127
            numbers = (arrays.pop("text.embedding.weight") / step).round().astype(np.int8)
            arrays = {name: values.astype(np.float16) for name, values in arrays.items()}
            arrays |= {"text.embedding.weight": numbers, "step": step}
        content = {"emotions": self.emotions, "english": self.english, "vocabulary": list(self.vocabulary)}
        return save_model(folder, self.name, content, arrays)

    @classmethod
    def load(cls, folder: Path, name: str) -> Self:
        with opened_model(folder, name) as (content, arrays), torch.random.fork_rng():
            if "step" in arrays:
                arrays["text.embedding.weight"] = arrays["text.embedding.weight"] * arrays.pop("step")
            audio, text = None, None if name == "audio_encoder" else TextEncoder(content["vocabulary"])
            if name != "text_encoder":
                audio = AudioEncoder(len(arrays["audio.frames.centre"]), len(arrays["audio.prosody.centre"]))
            network = RecurrentNetwork(len(content["emotions"]), audio, text)
            network.load_state_dict({key: torch.tensor(values) for key, values in arrays.items()})
            return cls(tuple(map(str, content["emotions"])), network, bool(content["english"]))
