"""The vector that the voice model reads: statistics of an utterance's contours. None depends on gain.

A feature's name is its contour's, then its statistic's: ``mfcc3_mean``, ``pitch_modulation_5hz``.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import compress

import numpy as np

from semo_av.arrays import BoolArray, FloatArray
from semo_av.voice.catalog import CUE_NAMES
from semo_av.voice.contours import BAND, CONTOUR_NAMES, MFCC, SOURCE, SPECTRAL
from semo_av.voice.frames import FRAMES_PER_S, quantiles, smooth
from semo_av.voice.patterns import PatternBank
from semo_av.voice.spectra import cosines

PLAIN_CUES = (
    *("pitch_peak", "pitch_level", "pitch_range", "pitch_slope", "pitch_skew", "pitch_ending", "pitch_rise"),
    *("pitch_movement", "intensity_range", "effort", "speech_rate", "syllables", "voiced_s", "voiced_share"),
    *("f1", "f2", "f3", "harmonicity", "jitter_filtered", "shimmer_filtered", "breathiness"),
)
"""The cues that models read. They are spelt out, so that a new cue leaves trained models as they are."""
_SKEWED_CUES = (
    *("pitch_range", "pitch_movement", "speech_rate", "syllables", "voiced_s"),
    *("jitter_filtered", "shimmer_filtered"),
)
_STANDARD_CUES = ("jitter", "shimmer")
_PERCENTILES = (2, 15, 50, 85, 98)
_RATES_HZ = (1, 2, 3, 5, 8, 12, 20, 35)
_SOUNDS = (
    *("open_vowel", "front_vowel", "back_vowel", "weak_voice", "fricative", "pause"),
    *("onset", "offset", "opening", "closing", "high_pitch", "low_pitch"),
)
_STEP: dict[str, float] = {"pitch": 3, "level": 8, "harmonicity": 5, "cepstral_peak": 1.7, "flux": 0.33} | dict(
    zip(MFCC, (4, 2.5, 2, 1.5, 1.3, 1.2, 1, 1, 1, 0.8, 0.8, 0.7), strict=False)
)
"""About how much each of these contours varies within an utterance."""
_MOVING = ("pitch", "level", *MFCC[:4])
_JOINT = (*_STEP, *(f"{name}_slope" for name in _MOVING))
_SYLLABIC = PatternBank(640, 3, (2, 3, 4, 2, 2, 1, 2, 2, 1.5, 1.5, 1, 1, 0.7, 0.7, 0.5, 0.5), most_contours=4)
_PHRASAL = PatternBank(320, 9, (1, 2, 2, 1), most_contours=3)


@dataclass(frozen=True)
class _Frames:
    contours: FloatArray
    voiced: BoolArray

    def __getitem__(self, name: str) -> FloatArray:
        return self.contours[CONTOUR_NAMES.index(name)]

    def columns(self, names: tuple[str, ...]) -> FloatArray:
        return self.contours[_rows(names)].T

    @cached_property
    def stress(self) -> FloatArray:
        return self["loudness"] ** 3 * self.voiced + 1e-9

    @cached_property
    def below_peak_db(self) -> FloatArray:
        return quantiles(self["level"], [0.9]) - self["level"]

    @cached_property
    def stepped(self) -> FloatArray:
        steps: FloatArray = np.fromiter(_STEP.values(), np.float32)
        return self.columns(tuple(_STEP)) / steps


@cache
def _rows(names: tuple[str, ...]) -> list[int]:
    return [CONTOUR_NAMES.index(name) for name in names]


def _moments(values: FloatArray, weights: FloatArray | None = None) -> list[FloatArray]:
    """Mean, deviation, skewness and kurtosis down the first axis, the last three tamed by a logarithm or the like."""
    shares = np.full(len(values), 1 / len(values)) if weights is None else weights / weights.sum()
    mean = shares @ values
    offsets = values - mean
    deviation = np.sqrt(shares @ offsets**2) + 1e-3
    squares = (offsets / deviation) ** 2
    return [
        mean,
        np.log(deviation),
        np.arcsinh(shares @ (squares * offsets) / deviation),
        np.log1p(shares @ squares**2),
    ]


def _spread(values: FloatArray, frames: _Frames) -> FloatArray:
    weights = np.array([np.ones(len(values)), frames.voiced, frames.stress, ~frames.voiced + 1e-3])
    shares = weights / weights.sum(axis=1, keepdims=True)
    means = shares @ values
    variances = shares @ (values - means[0]) ** 2 - (means - means[0]) ** 2
    return np.vstack([means, np.log(np.sqrt(variances.clip(0)) + 1e-3)])


def _distribution(values: FloatArray, frames: _Frames) -> FloatArray:
    voiced = values[frames.voiced]
    return np.vstack([quantiles(voiced, [percent / 100 for percent in _PERCENTILES]), *_moments(voiced)[2:]])


def _change(values: FloatArray, frames: _Frames) -> FloatArray:
    """Within the voiced stretches, which the pitch tracker keeps at least three frames long."""
    inside = frames.voiced[2:] & frames.voiced[1:-1] & frames.voiced[:-2]
    slopes, bends = (values[2:] - values[:-2])[inside], np.diff(values, 2, axis=0)[inside]
    sizes = [np.log(quantiles(np.abs(change), (0.3, 0.9)) + 1e-3) for change in (slopes, bends)]
    return np.vstack([*_moments(slopes), *sizes])


def _course(values: FloatArray, _: _Frames) -> FloatArray:
    return cosines(len(values), 4)[:, 1:].T @ values


def _modulation(values: FloatArray, _: _Frames) -> FloatArray:
    size = max(-(-len(values) // 64) * 64, 128)
    power = np.abs(np.fft.rfft(values - values.mean(axis=0), size, axis=0)[1:]) ** 2
    return np.log(_rate_filters(size) @ power / len(values) + 1e-6)


@cache
def _rate_filters(size: int) -> FloatArray:
    ratios = np.fft.rfftfreq(size, 1 / FRAMES_PER_S)[1:] / np.array(_RATES_HZ)[:, None]
    filters = np.exp(-0.5 * (np.log(ratios) / 0.25) ** 2)
    return filters / filters.sum(axis=1, keepdims=True)


def _step(evidence: FloatArray) -> FloatArray:
    return (1 + np.tanh(evidence / 2)) / 2


def _by_sound(values: FloatArray, frames: _Frames) -> FloatArray:
    """Each kind of sound's mean less the utterance's. The difference cancels the microphone and much of the speaker."""
    voiced, pitch = frames.voiced, frames["pitch"]
    (low, *_), (_, usual_f1, usual_f2), (high, *_) = quantiles(
        frames.columns(("pitch", "f1", "f2"))[voiced], (0.15, 0.5, 0.85)
    )
    f1, f2 = 12 * (frames["f1"] - usual_f1), 12 * (frames["f2"] - usual_f2)
    vowel = voiced * _step((12 - frames.below_peak_db) / 3)
    hiss = _step(np.average(frames["mfcc1"], weights=frames["loudness"] ** 2) - frames["mfcc1"] - 4)
    rise, time = 2 * np.gradient(smooth(frames["level"], 5)), np.linspace(0, 20, len(values))
    shares = np.array([
        *(vowel * _step(f1 - 1), vowel * _step(-f1) * _step(f2), vowel * _step(-f1) * _step(-f2), voiced - vowel),
        *(~voiced * hiss, ~voiced * (1 - hiss) * _step((frames.below_peak_db - 25) / 3)),
        *(_step(rise - 3), _step(-rise - 3), voiced * _step(5 - time), voiced * _step(time - 15)),
        *(voiced * _step(pitch - high), voiced * _step(low - pitch)),
    ])  # fmt: skip
    # Three frames' worth of doubt draws a kind that hardly occurs toward no difference.
    return shares @ (values - values.mean(axis=0)) / (shares.sum(axis=1, keepdims=True) + 3)


def _covariation(frames: _Frames) -> FloatArray:
    """The matrix logarithm of the contours' covariance, which makes its entries fit for a linear model."""
    moving = frames.stepped[:, [list(_STEP).index(name) for name in _MOVING]]
    joint = np.hstack([frames.stepped, 5 * np.gradient(smooth(moving, 3), axis=0)])
    shares = frames["loudness"] / frames["loudness"].sum()
    offsets = (joint - shares @ joint).astype(float)
    variances, axes = np.linalg.eigh(offsets.T * shares @ offsets)
    return (axes * np.log(variances + 0.05) @ axes.T)[np.tri(len(_JOINT), dtype=bool)]


def _patterns(frames: _Frames) -> FloatArray:
    centred = frames.stepped[:, :15] - frames.stepped[:, :15].mean(axis=0)
    centred[:, 0] -= centred[frames.voiced, 0].mean()
    centred[:, 1] = 1 - frames.below_peak_db / _STEP["level"]
    centred[:, 2] = frames.stepped[:, 2] - 2.5
    syllabic = smooth(np.column_stack([2 * frames.voiced - 1, centred]), 3)
    phrasal = smooth(np.column_stack([syllabic[:, :3], np.linspace(-1.5, 1.5, len(centred))]), 5)
    return np.concatenate([_SYLLABIC.respond(syllabic), _PHRASAL.respond(phrasal)])


def pattern_contours() -> dict[str, list[str]]:
    """For each pattern's feature, the contours that it reads, as `_patterns` orders them."""
    syllabic = ("voiced", *_STEP)
    banks = (("syllabic", _SYLLABIC, syllabic), ("phrasal", _PHRASAL, (*syllabic[:3], "time")))
    return {
        f"{kind}_pattern{number}": list(compress(contours, drawn))
        for kind, bank, contours in banks
        for number, drawn in enumerate(bank.drawn.tolist())
    }


_Statistics = Callable[[FloatArray, _Frames], FloatArray]
_FAMILIES: Sequence[tuple[_Statistics, tuple[str, ...], Sequence[str]]] = (
    (
        _spread,
        CONTOUR_NAMES,
        [f"{where}{what}" for what in ("mean", "deviation") for where in ("", "voiced_", "stressed_", "unvoiced_")],
    ),
    (_distribution, (*SOURCE, *SPECTRAL[:3]), [*(f"p{percent}" for percent in _PERCENTILES), "skewness", "kurtosis"]),
    (
        _change,
        (*SOURCE, *SPECTRAL[:3], *BAND),
        [
            *(f"slope_{what}" for what in ("mean", "deviation", "skewness", "kurtosis")),
            *(f"{change}_size_p{percent}" for change in ("slope", "bend") for percent in (30, 90)),
        ],
    ),
    (_course, SOURCE + SPECTRAL, ["fall", "dip", "wave"]),
    (_modulation, SOURCE + SPECTRAL + BAND, [f"modulation_{rate}hz" for rate in _RATES_HZ]),
    (
        _by_sound,
        (
            *(
                "pitch",
                "harmonicity",
                "f1",
                "f2",
                "h1_h2",
                "h1_level",
                "level",
                "balance",
                "centroid",
                "entropy",
                "flux",
            ),
            *("cepstral_peak", "ripple_low", "ripple_middle", "persistence_low", "persistence_middle", *MFCC[:10]),
        ),
        [f"in_{sound}" for sound in _SOUNDS],
    ),
)
"""Each function gives a row for each statistic, and a column for each contour."""

MODEL_FEATURES = (
    *PLAIN_CUES,
    *(f"{name}_log" for name in _SKEWED_CUES),
    *(f"{contour}_{statistic}" for _, contours, rows in _FAMILIES for statistic in rows for contour in contours),
    *(f"{first}_with_{second}" for row, first in enumerate(_JOINT) for second in _JOINT[: row + 1]),
    *(f"syllabic_pattern{number}" for number in range(_SYLLABIC.count)),
    *(f"phrasal_pattern{number}" for number in range(_PHRASAL.count)),
)
"""What the voice model reads. New features come after these, since the first releases' models do not name theirs."""
FEATURE_NAMES = (*MODEL_FEATURES, *_STANDARD_CUES, *(f"{name}_log" for name in _STANDARD_CUES))


def measure_features(contours: FloatArray, voiced: BoolArray, cues: FloatArray) -> FloatArray:
    """From `contours.measure_contours`, the frames that have a pitch, and `cues.measure_cues`."""
    frames, cue = _Frames(contours, voiced), dict(zip(CUE_NAMES, cues, strict=True))
    parts: list[Sequence[float] | FloatArray] = [
        [cue[name] for name in PLAIN_CUES],
        _logs([cue[name] for name in _SKEWED_CUES]),
        *(statistics(frames.columns(names), frames).ravel() for statistics, names, _ in _FAMILIES),
        _covariation(frames),
        _patterns(frames),
        standard := [cue[name] for name in _STANDARD_CUES],
        _logs(standard),
    ]
    return np.concatenate(parts, dtype=np.float32)


def _logs(cues: Sequence[float]) -> FloatArray:
    return np.log(np.array(cues) + 0.1)
