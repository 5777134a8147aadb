"""Training the audio encoder, the text encoder, and the two joined."""

import copy
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from scipy.optimize import minimize_scalar
from torch import Tensor, nn

from semo_av.arrays import BoolArray
from semo_av.models.neural.recurrent import AudioEncoder, RecurrentModel, RecurrentNetwork, TextEncoder
from semo_av.models.neural.words import Spoken

_HELD_OUT_SHARE = 0.2


@dataclass(frozen=True)
class Lessons:
    utterances: Sequence[Spoken]
    targets: Tensor
    """Shape (utterances, emotions): each one's worth under its label. Every emotion has the same worth in all."""

    @classmethod
    def of(cls, utterances: Sequence[Spoken], shares: np.ndarray) -> Self:
        balanced = shares / np.maximum(shares.sum(axis=0), 1e-9)
        return cls(utterances, torch.tensor(balanced * (len(shares) / balanced.sum()), dtype=torch.float32))

    def select(self, mask: BoolArray) -> Self:
        return self.of([self.utterances[at] for at in np.flatnonzero(mask).tolist()], self.targets.numpy()[mask])


@dataclass(frozen=True)
class Schedule:
    epochs: int
    rate: float
    batch: int
    embedding_rate: float = 1e-3


_AUDIO, _TEXT, _JOINED = Schedule(20, 6e-3, 32), Schedule(5, 2e-3, 32), Schedule(3, 3e-4, 32, 1e-4)


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        yield


def train_encoders(
    names: Sequence[str],
    utterances: Sequence[Spoken],
    labels: np.ndarray,
    worth: np.ndarray,
    people: np.ndarray,
    english: RecurrentModel,
    seed: int = 0,
) -> list[RecurrentModel]:
    """The named encoders, from arguments with an entry for each utterance. The dual one needs both of the others.

    A fifth of the people are set aside, to choose each model's epoch and to calibrate it.
    """
    emotions = np.unique(labels)
    lessons = Lessons.of(utterances, (labels[:, None] == emotions) * worth[:, None])
    everyone = np.random.default_rng(seed).permutation(np.unique(people))
    aside = np.isin(people, everyone[: math.ceil(_HELD_OUT_SHARE * len(everyone))])
    train, check = lessons.select(~aside), lessons.select(aside)
    networks = []
    with seeded(seed):
        if "audio_encoder" in names:
            networks.append(fit(RecurrentNetwork(len(emotions), audio=_audio_encoder(train)), train, check, _AUDIO))
        if "text_encoder" in names:
            networks.append(
                fit(RecurrentNetwork(len(emotions), text=_text_encoder(train, english)), train, check, _TEXT)
            )
        if "dual_encoder" in names:
            networks.append(fit(_joined(*networks), train, check, _JOINED))
    return [RecurrentModel(tuple(emotions.tolist()), network) for network in networks]


def fit(network: RecurrentNetwork, train: Lessons, check: Lessons, schedule: Schedule) -> RecurrentNetwork:
    """The network after its best epoch, or as it came if none helps, calibrated on ``check``."""
    embeddings = [weights for name, weights in network.named_parameters() if "embedding" in name]
    others = [weights for name, weights in network.named_parameters() if "embedding" not in name]
    optimiser = torch.optim.AdamW([{"params": others}, {"params": embeddings}], fused=True)
    steps = schedule.epochs * math.ceil(len(train.targets) / schedule.batch)
    rates = torch.optim.lr_scheduler.OneCycleLR(optimiser, [schedule.rate, schedule.embedding_rate], steps + 10)
    (least_loss, sharpness), best = _calibrated(network, check), copy.deepcopy(network)
    for _ in range(schedule.epochs):
        network.train()
        for rows in torch.randperm(len(train.targets)).split(schedule.batch):
            optimiser.zero_grad()
            logits = network([train.utterances[at] for at in rows.tolist()])
            nn.functional.cross_entropy(logits, train.targets[rows]).backward()
            nn.utils.clip_grad_norm_(others, 1.0)
            optimiser.step()
            rates.step()
        if (found := _calibrated(network, check))[0] < least_loss:
            (least_loss, sharpness), best = found, copy.deepcopy(network)
    for weights in best.head.parameters():
        weights.data *= sharpness
    return best


def _calibrated(network: RecurrentNetwork, check: Lessons) -> tuple[float, float]:
    """The least loss that a factor on the logits gives, and that factor. It is near zero for a model that guesses."""
    logits = network.logits(check.utterances)
    found = minimize_scalar(
        lambda factor: float(nn.functional.cross_entropy(factor * logits, check.targets)), bounds=(0.001, 1.2)
    )
    return float(found.fun), float(found.x)


def _audio_encoder(train: Lessons) -> AudioEncoder:
    frames = np.vstack([one.frames for one in train.utterances if one.frames is not None])
    prosody = np.array([one.prosody for one in train.utterances])
    encoder = AudioEncoder(frames.shape[1], prosody.shape[1])
    encoder.frames.fit(frames)
    encoder.prosody.fit(prosody)
    return encoder


def _text_encoder(train: Lessons, english: RecurrentModel) -> TextEncoder:
    """The English encoder, with room for the study's own words. A study is too small to learn a language from."""
    known = english.network.text
    assert known is not None
    words = dict.fromkeys([*known.numbers, *(word for one in train.utterances for word in one.words)])
    encoder = TextEncoder(list(words))
    encoder.gru.load_state_dict(known.gru.state_dict())
    encoder.embedding.weight.data *= known.embedding.weight.data.std()
    encoder.embedding.weight.data[: len(known.numbers) + 1] = known.embedding.weight.data
    return encoder


def _joined(audio: RecurrentNetwork, text: RecurrentNetwork) -> RecurrentNetwork:
    """It starts as the product of both halves' odds, so that words which say nothing take nothing away."""
    network = RecurrentNetwork(audio.head.out_features, copy.deepcopy(audio.audio), copy.deepcopy(text.text))
    network.head.weight.data = torch.cat([audio.head.weight.data, text.head.weight.data], dim=1)
    network.head.bias.data = audio.head.bias.data + text.head.bias.data
    return network
