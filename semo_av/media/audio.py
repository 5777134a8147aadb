"""Sound as 16 kHz mono samples, on the recording's clock."""

import itertools
import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import av
import numpy as np
from numpy.typing import ArrayLike

from semo_av.arrays import FloatArray
from semo_av.errors import InputError
from semo_av.media.container import decode_from
from semo_av.media.info import SAMPLE_RATE_HZ, Damage, MediaInfo

_BLOCK = SAMPLE_RATE_HZ
_SETTLING_S = 0.25
"""After a seek, lossy decoders need this much sound before their output is right."""
_DRIFT_S = 0.05
"""Timestamps that stray further than this from the count of samples mark a gap or an overlap."""
_LISTEN_S = 30
_AUDIBLE_POWER = 1e-5
_MAX_CHANNELS = 64


def read_samples(
    info: MediaInfo,
    start_s: float = 0,
    end_s: float = math.inf,
    channel: int | None = None,
    damage: Damage | None = None,
    rate_hz: int = SAMPLE_RATE_HZ,
) -> Iterator[FloatArray]:
    """Contiguous float32 blocks from `start_s` until `end_s` or the sound's end. A late start or a gap is silence.

    `channel` counts from 1; `None` mixes the channels.
    """
    if not info.channels:
        return
    info.check_channel(channel)
    weights = (
        np.array(info.mix, np.float32) if channel is None else np.eye(info.channels, dtype=np.float32)[channel - 1]
    )
    for block in read_channels(info, start_s, end_s, damage, rate_hz):
        # A broadcast may change its number of channels midway.
        yield block @ weights if block.shape[1] == len(weights) else block.mean(axis=1)


def read_channels(
    info: MediaInfo, start_s: float, end_s: float, damage: Damage | None = None, rate_hz: int = SAMPLE_RATE_HZ
) -> Iterator[FloatArray]:
    """The same blocks before they are mixed, of shape (samples, channels)."""
    position = round(start_s * rate_hz)
    end = round(min(end_s, info.duration_s + 1) * rate_hz)
    for first, block in _channel_blocks(info, start_s, damage, rate_hz):
        while position < min(first, end):
            silence = np.zeros((min(first, end, position + _BLOCK) - position, info.channels), np.float32)
            position += len(silence)
            yield silence
        if position >= end:
            return
        wanted = block[position - first : end - first]
        if len(wanted):
            position += len(wanted)
            yield wanted


def to_mono_16k(samples: ArrayLike, rate_hz: float) -> FloatArray:
    """An array of floats or integer PCM, with channels along either axis, as files are read."""
    array = np.asarray(samples)
    if array.ndim not in (1, 2) or array.dtype.kind not in "iuf":
        raise InputError(f"sound must be numbers in one or two dimensions, not {array.dtype} of shape {array.shape}")
    if not 4_000 <= rate_hz <= 768_000:
        raise InputError(f"a sample rate of {rate_hz} Hz is outside 4,000 to 768,000 Hz")
    if not array.size:
        return np.zeros(0, np.float32)
    array = _full_scale(np.atleast_2d(array))
    channels = array if array.shape[0] <= array.shape[1] else array.T
    if len(channels) > _MAX_CHANNELS:
        raise InputError(f"sound of shape {array.shape} has more than {_MAX_CHANNELS} channels")
    mono = _mix_weights(channels @ channels.T).astype(np.float32) @ channels
    if rate_hz == SAMPLE_RATE_HZ:
        return mono
    frame = av.AudioFrame.from_ndarray(mono[None], format="flt", layout="mono")
    frame.rate = round(rate_hz)
    return np.concatenate([np.zeros(0, np.float32), *(block[:, 0] for block in _resample([frame], SAMPLE_RATE_HZ))])


def with_mix(info: MediaInfo) -> MediaInfo:
    """Weights for the whole recording, from up to half a minute of audible sound, so that the gain never changes."""
    products = np.zeros((info.channels, info.channels))
    audible_s = 0.0
    for _, block in _channel_blocks(info, 0) if info.channels > 1 else ():
        if block.shape[1] == info.channels:
            products += block.T @ block
            audible_s += len(block) / SAMPLE_RATE_HZ * (np.mean(block**2) > _AUDIBLE_POWER)
        power = np.diag(products)
        is_one_signal = (products**2 > 0.9 * np.outer(power, power)).all()
        if audible_s > (0 if is_one_signal else _LISTEN_S):
            break
    alike = bool(np.abs(products).min() > 0.5 * products.max())
    return replace(info, mix=tuple(_mix_weights(products).tolist()), channels_alike=alike)


def _mix_weights(products: FloatArray) -> FloatArray:
    """A mean in which a channel of opposite phase does not cancel, and a silent one does not lower the level.

    No weight is zero: a channel that is silent at first may be someone's microphone.
    """
    power = np.diag(products).astype(float)
    loudest = power.argmax()
    opposed = products[loudest] < -0.5 * np.sqrt(power * power[loudest])
    signs = np.where(opposed, -1.0, 1.0)
    live = power >= power[loudest] / 1000
    return signs * signs[live.argmax()] / live.sum()


def _full_scale(array: Any) -> FloatArray:
    if array.dtype.kind == "f":
        return np.nan_to_num(array.astype(np.float32), posinf=0, neginf=0)
    bits = 8 * array.itemsize
    if array.dtype.kind == "u":
        return (array / 2.0 ** (bits - 1) - 1).astype(np.float32)
    # Lists and wide arrays often hold 16- or 24-bit samples, so the values decide.
    peak = max(int(array.max()), -int(array.min()) - 1)
    bits = min(bits, next((depth for depth in (16, 24, 32) if peak < 2 ** (depth - 1)), 64))
    return (array / 2.0 ** (bits - 1)).astype(np.float32)


def _channel_blocks(
    info: MediaInfo, start_s: float, damage: Damage | None = None, rate_hz: int = SAMPLE_RATE_HZ
) -> Iterator[tuple[int, FloatArray]]:
    """Blocks of shape (samples, channels), each with the index of its first sample."""
    frames = decode_from(info, "audio", start_s - _SETTLING_S, damage)
    for run_start_s, run in itertools.groupby(_mark_runs(frames), key=lambda pair: pair[0]):
        first = round(run_start_s[0] * rate_hz)
        for block in _resample((frame for _, frame in run), rate_hz):
            yield first, block
            first += len(block)


def _mark_runs(frames: Iterable[tuple[float, av.AudioFrame]]) -> Iterator[tuple[tuple[Any, ...], av.AudioFrame]]:
    """Mark each frame with the start and format of its run: a stretch of one format, with no gap."""
    run: tuple[Any, ...] = ()
    expected_s = math.inf
    for time_s, frame in frames:
        form = (frame.rate, frame.format.name, frame.layout.name)
        if abs(time_s - expected_s) > _DRIFT_S or form != run[1:]:
            run, expected_s = (time_s, *form), time_s
        expected_s += frame.samples / frame.rate
        yield run, frame


def _resample(frames: Iterable[av.AudioFrame], rate_hz: int) -> Iterator[FloatArray]:
    resampler = av.AudioResampler(format="flt", rate=rate_hz, frame_size=_BLOCK)
    for frame in itertools.chain(_gathered(frames), [None]):
        for block in resampler.resample(frame):
            yield np.nan_to_num(block.to_ndarray().reshape(block.samples, -1), posinf=0, neginf=0)


def _gathered(frames: Iterable[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    """Join short frames, since each pass through the resampler has a fixed cost."""
    queue = av.AudioFifo()
    for frame in frames:
        frame.pts = None
        queue.write(frame)
        if queue.samples >= _BLOCK and (joined := queue.read()):
            yield joined
    if rest := queue.read():
        yield rest
