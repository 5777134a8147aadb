"""Whisper's encoder as a measuring instrument: only its first layers, on the real length of an utterance.

The library's encoder takes nothing but 30 s of sound and runs every layer, which is twenty times the work for a
sentence. Its layers are therefore applied here, straight from the checkpoint's file.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice

import numpy as np
import torch
from safetensors import safe_open
from torch import Tensor
from torch.nn import functional

from semo_av.arrays import FloatArray
from semo_av.media.info import SAMPLE_RATE_HZ
from semo_av.voice.extract import voices_among
from semo_av.voice.neural.checkpoints import WEIGHTS, find_checkpoint
from semo_av.voice.neural.device import torch_device
from semo_av.voice.neural.rows import UtteranceRows
from semo_av.voice.segmenter import Utterance

_LEVEL = 0.05
"""Every utterance is brought to this RMS, so that nothing depends on the microphone's gain."""
_WINDOW, _HOP = 400, 160
_PREFIX = "model.encoder."


class Encoder:
    def __init__(self, name: str, depth: int) -> None:
        checkpoint, device = find_checkpoint(name), torch_device()
        self._depth, self._heads = depth, checkpoint.config["encoder_attention_heads"]
        self._first = checkpoint.middle_layers[0]
        needed = tuple(_PREFIX + part for part in ("conv", "embed", *(f"layers.{at}." for at in range(depth))))
        with safe_open(checkpoint.folder / WEIGHTS, "pt", device) as stored:
            keys = [key for key in stored.keys() if key.startswith(needed)]  # noqa: SIM118 (it is no dict)
            self._weights = {key.removeprefix(_PREFIX): stored.get_tensor(key).float() for key in keys}
        filters = _mel_filters(checkpoint.config["num_mel_bins"])
        self._mel = torch.tensor(filters, dtype=torch.float32, device=device)

    @torch.inference_mode()
    def pooled(self, samples: FloatArray) -> FloatArray:
        """A row of statistics over the utterance for each middle layer."""
        centred = samples - samples.mean()
        layers = islice(self.layers(self.log_mel(_LEVEL * centred / centred.std())), self._first - 1, None)
        return torch.stack([_statistics(state, units) for state, units in layers]).cpu().numpy()

    def log_mel(self, samples: FloatArray) -> Tensor:
        """Whisper's input, of shape (bands, frames)."""
        wave, window = self._mel.new_tensor(samples), torch.hann_window(_WINDOW, device=self._mel.device)
        power = torch.stft(wave, _WINDOW, _HOP, window=window, return_complex=True)[:, :-1].abs() ** 2
        level = (self._mel @ power).clamp(min=1e-10).log10()
        return (level.clamp(min=level.max() - 8) + 4) / 4

    def layers(self, log_mel: Tensor) -> Iterator[tuple[Tensor, Tensor]]:
        """Each layer's output and the hidden units of its feed-forward block, with a row for each 20 ms."""
        weights = self._weights
        state = functional.gelu(functional.conv1d(log_mel, weights["conv1.weight"], weights["conv1.bias"], 1, 1))
        state = functional.gelu(functional.conv1d(state, weights["conv2.weight"], weights["conv2.bias"], 2, 1)).T
        state = state + weights["embed_positions.weight"][: len(state)]
        for layer in (f"layers.{at}." for at in range(self._depth)):
            state = state + self._attention(layer + "self_attn.", self._norm(layer + "self_attn_layer_norm", state))
            units = functional.gelu(self._linear(layer + "fc1", self._norm(layer + "final_layer_norm", state)))
            state = state + self._linear(layer + "fc2", units)
            yield state, units

    def _attention(self, block: str, state: Tensor) -> Tensor:
        parts = (self._linear(f"{block}{part}_proj", state).view(1, len(state), self._heads, -1) for part in "qkv")
        query, key, value = (part.transpose(1, 2) for part in parts)
        mixed = functional.scaled_dot_product_attention(query, key, value)
        return self._linear(block + "out_proj", mixed.transpose(1, 2).reshape(state.shape))

    def _linear(self, name: str, state: Tensor) -> Tensor:
        return functional.linear(state, self._weights[f"{name}.weight"], self._weights.get(f"{name}.bias"))

    def _norm(self, name: str, state: Tensor) -> Tensor:
        weights = self._weights
        return functional.layer_norm(state, state.shape[1:], weights[f"{name}.weight"], weights[f"{name}.bias"])


def _mel_filters(bands: int) -> FloatArray:
    """Slaney's triangles of equal area: evenly spaced to 1 kHz, and in even ratios above.

    The library has these too, but importing it takes longer than loading the encoder.
    """
    per_mel = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(SAMPLE_RATE_HZ / 2000) / per_mel, bands + 2)
    edges_hz = 1000 * np.where(mels < 15, mels / 15, np.exp(per_mel * (mels - 15)))
    hz = np.fft.rfftfreq(_WINDOW, 1 / SAMPLE_RATE_HZ)
    triangles = np.lib.stride_tricks.sliding_window_view(edges_hz, 3)
    return np.array([np.interp(hz, corners, [0, 2 / np.ptp(corners), 0]) for corners in triangles])


def _statistics(state: Tensor, units: Tensor) -> Tensor:
    """The mean and deviation of a layer's output, and how strongly each of its hidden units fires.

    A few frames have outputs far larger than the rest, and most units fire rarely; hence the norm and the root.
    """
    deviation, mean = torch.std_mean(functional.layer_norm(state, state.shape[1:]), dim=0, correction=0)
    return torch.cat([mean, deviation, units.clamp(min=0).mean(dim=0).sqrt()])


@lru_cache(maxsize=1)
def load_encoder(name: str, depth: int) -> Encoder:
    return Encoder(name, depth)


def measure(utterances: Iterable[Utterance], encoder: Sequence[str], depth: int) -> UtteranceRows:
    """``encoder`` is a checkpoint's name and fingerprint; by that, the cache notices when weights are replaced."""
    voices = voices_among(utterances)
    return UtteranceRows.of((one.start_s, load_encoder(encoder[0], depth).pooled(one.samples)) for one in voices)
