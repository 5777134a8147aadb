"""Training the shipped voice model's network. It needs PyTorch; using the network does not."""

import numpy as np
import torch
from torch import nn
from torch.nn.functional import cross_entropy

from semo_av.arrays import FloatArray
from semo_av.models.discriminants import Examples, fit_effects
from semo_av.models.voice_network import VoiceNetwork

_UNITS, _STEPS, _BATCH = 128, 600, 256
_RATE, _DECAY, _DROPOUT = 2e-3, 0.1, 0.3
_OTHERS_OFFSET = 0.5
"""The deviation of the factor on another speaker's offset, which takes the place of an example's own."""
_FORMAT_CHANGE = 1.6
"""The deviation of the factor on the change that a poorer format made to some other utterance."""
_FAMILIAR_SHARE = 0.5


def train_network(examples: Examples, changes: FloatArray, log_shares: FloatArray, sharpness: float) -> VoiceNetwork:
    """``log_shares`` says for each example how common each emotion is in its corpus, which the network need not learn.

    Offsets of people and microphones are swapped at random, so that none of them can come to mean an emotion.
    ``changes`` are added at random, as for `fit_discriminants`, so that a file's format cannot either.
    """
    emotions = log_shares.shape[1]
    means, offsets = np.split(fit_effects(examples.x, examples, examples.weight)[0], [emotions])
    x, emotion, setup, offset, shares = map(
        torch.as_tensor, (examples.x, examples.emotion, examples.setup, offsets, log_shares)
    )
    x, offset, change = x.bfloat16(), offset.bfloat16(), torch.as_tensor(changes).bfloat16()
    torch.manual_seed(0)
    random = np.random.default_rng(0)
    hidden, output = nn.Linear(x.shape[1], _UNITS), nn.Linear(_UNITS, emotions)
    network = nn.Sequential(hidden, nn.GELU(), nn.Dropout(_DROPOUT), output)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _RATE, total_steps=_STEPS, pct_start=0.1)
    # Drawing a fresh mask for each step would take longer than the step.
    masks = nn.functional.dropout(torch.ones(4 * _BATCH, x.shape[1]), _DROPOUT).bfloat16()
    for rows in torch.multinomial(torch.as_tensor(examples.weight), _STEPS * _BATCH, True).view(_STEPS, _BATCH):
        swapped = _OTHERS_OFFSET * torch.randn(_BATCH, 1, dtype=x.dtype) * offset[setup[rows.roll(5)]]
        resaved = _FORMAT_CHANGE * torch.randn(_BATCH, 1, dtype=x.dtype) * change[torch.randint(len(change), (_BATCH,))]
        heard = (x[rows] - offset[setup[rows]] + swapped + resaved) * masks[random.integers(3 * _BATCH) :][:_BATCH]
        # Each example is blended with its neighbour, and so are their labels.
        blend = random.beta(0.4, 0.4)
        with torch.autocast("cpu"):
            scores = network(heard.roll(1, 0).lerp(heard, blend)).float()
        own, other = (cross_entropy(scores + shares[of], emotion[of]) for of in (rows, rows.roll(1)))
        optimiser.zero_grad()
        (blend * own + (1 - blend) * other).backward()
        optimiser.step()
        schedule.step()
    inputs, biases, outputs, constants = (weights.detach().numpy() for weights in network.parameters())
    familiar = np.quantile(
        np.mean(examples.x**2, axis=1), _FAMILIAR_SHARE, weights=examples.weight, method="inverted_cdf"
    )
    return VoiceNetwork(inputs.T, biases, sharpness * np.vstack([outputs.T, constants]), means @ inputs.T, familiar)
