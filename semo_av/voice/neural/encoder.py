"""Whisper's encoder as a measuring instrument: only its first layers, on the real length of an utterance.

The library's encoder takes nothing but 30 s of sound and runs every layer, which is twenty times the work for a
sentence. Its layers are therefore applied here, straight from the checkpoint's file. The same lines run on NumPy's
arrays and on a GPU's tensors, so a processor is spared the import of PyTorch, which outlasts a short recording.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from importlib import import_module
from itertools import islice
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from safetensors import safe_open

from semo_av.arrays import FloatArray
from semo_av.media.info import SAMPLE_RATE_HZ
from semo_av.voice.extract import voices_among
from semo_av.voice.neural.checkpoints import WEIGHTS, find_checkpoint
from semo_av.voice.neural.device import find_gpu
from semo_av.voice.neural.rows import UtteranceRows
from semo_av.voice.segmenter import Utterance

_LEVEL = 0.05
"""Every utterance is brought to this RMS, so that nothing depends on the microphone's gain."""
_WINDOW, _HOP = 400, 160
_PREFIX = "model.encoder."


class Encoder:
    def __init__(self, name: str, depth: int, device: str | None = None) -> None:
        """``device`` is one of PyTorch's. Without it NumPy does the work."""
        checkpoint = find_checkpoint(name)
        self._xp, self._device = import_module("torch" if device else "numpy"), device
        self._depth, self._heads = depth, checkpoint.config["encoder_attention_heads"]
        self._first = checkpoint.middle_layers[0]
        needed = tuple(_PREFIX + part for part in ("conv", "embed", *(f"layers.{at}." for at in range(depth))))
        with safe_open(checkpoint.folder / WEIGHTS, "numpy") as stored:
            keys = [key for key in stored.keys() if key.startswith(needed)]  # noqa: SIM118 (it is no dict)
            self._weights = {key.removeprefix(_PREFIX): self._array(stored.get_tensor(key)) for key in keys}
        self._mel = _mel_filters(checkpoint.config["num_mel_bins"])

    def pooled(self, samples: FloatArray) -> FloatArray:
        """A row of statistics over the utterance for each middle layer."""
        centred = samples - samples.mean()
        layers = islice(self.layers(self.log_mel(_LEVEL * centred / centred.std())), self._first - 1, None)
        return np.array([self._statistics(state, units).tolist() for state, units in layers], np.float32)

    def log_mel(self, samples: FloatArray) -> FloatArray:
        """Whisper's input, of shape (frames, bands)."""
        frames = sliding_window_view(np.pad(samples, _WINDOW // 2, "reflect"), _WINDOW)[::_HOP][:-1]
        power = np.abs(np.fft.rfft(frames * np.hanning(_WINDOW + 1)[:-1])) ** 2
        level = np.log10((power @ self._mel.T).clip(1e-10))
        return (level.clip(level.max() - 8) + 4) / 4

    def layers(self, log_mel: FloatArray) -> Iterator[tuple[Any, Any]]:
        """Each layer's output and the hidden units of its feed-forward block, with a row for each 20 ms."""
        state = self._convolved("conv2", self._convolved("conv1", self._array(log_mel), 1), 2)
        state = state + self._weights["embed_positions.weight"][: len(state)]
        for layer in (f"layers.{at}." for at in range(self._depth)):
            state = state + self._attention(layer + "self_attn.", self._norm(layer + "self_attn_layer_norm", state))
            units = self._gelu(self._linear(layer + "fc1", self._norm(layer + "final_layer_norm", state)))
            state = state + self._linear(layer + "fc2", units)
            yield state, units

    def _array(self, values: FloatArray) -> Any:
        return self._xp.asarray(values, dtype=self._xp.float32, device=self._device)

    def _convolved(self, name: str, state: Any, stride: int) -> Any:
        silence = 0 * state[:1]
        padded = self._xp.concatenate([silence, state, silence])
        taps = self._xp.stack([padded[tap : tap + len(state) : stride] for tap in range(3)], 2)
        return self._gelu(self._linear(name, taps.reshape(len(taps), -1)))

    def _attention(self, block: str, state: Any) -> Any:
        parts = (self._linear(f"{block}{part}_proj", state).reshape(len(state), self._heads, -1) for part in "qkv")
        query, key, value = (part.swapaxes(0, 1) for part in parts)
        match = query / query.shape[2] ** 0.5 @ key.swapaxes(1, 2)
        # The floor keeps clear of subnormal numbers, on which a processor crawls.
        weights = self._xp.exp((match - self._xp.amax(match, 2)[..., None]).clip(-50))
        mixed = weights @ value / weights.sum(2)[..., None]
        return self._linear(block + "out_proj", mixed.swapaxes(0, 1).reshape(state.shape))

    def _linear(self, name: str, state: Any) -> Any:
        weight = self._weights[f"{name}.weight"]
        return state @ weight.reshape(len(weight), -1).T + self._weights.get(f"{name}.bias", 0)

    def _norm(self, name: str, state: Any) -> Any:
        return _standardised(state) * self._weights[f"{name}.weight"] + self._weights[f"{name}.bias"]

    def _gelu(self, drive: Any) -> Any:
        """The drive times its normal probability, for which NumPy has no fast function. This is within 3e-5 of it."""
        square = (drive * drive).clip(max=49)
        return drive * (0.5 + 0.5 * self._xp.tanh(drive * (0.79750788 + square * (0.03700565 - 3.5151679e-4 * square))))

    def _statistics(self, state: Any, units: Any) -> Any:
        """The mean and deviation of a layer's output, and how strongly each of its hidden units fires.

        A few frames have outputs far larger than the rest, and most units fire rarely; hence the norm and the root.
        """
        state = _standardised(state)
        mean = state.mean(0)
        return self._xp.concatenate([mean, ((state - mean) ** 2).mean(0) ** 0.5, units.clip(0).mean(0) ** 0.5])


def _standardised(state: Any) -> Any:
    centred = state - state.mean(1)[:, None]
    return centred / ((centred * centred).mean(1)[:, None] + 1e-5) ** 0.5


def _mel_filters(bands: int) -> FloatArray:
    """Slaney's triangles of equal area: evenly spaced to 1 kHz, and in even ratios above.

    The library has these too, but importing it takes longer than loading the encoder.
    """
    per_mel = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(SAMPLE_RATE_HZ / 2000) / per_mel, bands + 2)
    edges_hz = 1000 * np.where(mels < 15, mels / 15, np.exp(per_mel * (mels - 15)))
    hz = np.fft.rfftfreq(_WINDOW, 1 / SAMPLE_RATE_HZ)
    triangles = sliding_window_view(edges_hz, 3)
    return np.array([np.interp(hz, corners, [0, 2 / np.ptp(corners), 0]) for corners in triangles])


@lru_cache(maxsize=1)
def load_encoder(name: str, depth: int) -> Encoder:
    return Encoder(name, depth, find_gpu())


def measure(utterances: Iterable[Utterance], encoder: Sequence[str], depth: int) -> UtteranceRows:
    """``encoder`` is a checkpoint's name and fingerprint; by that, the cache notices when weights are replaced."""
    voices = voices_among(utterances)
    return UtteranceRows.of((one.start_s, load_encoder(encoder[0], depth).pooled(one.samples)) for one in voices)
