"""openSMILE's standard sets of functionals, through the ``opensmile`` extra."""

import importlib.metadata
from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np

from semo_av.arrays import FloatArray
from semo_av.errors import missing_extra
from semo_av.media.info import SAMPLE_RATE_HZ
from semo_av.voice.neural.rows import UtteranceRows

SETS = {"is13": "IS13", "egemaps": "eGeMAPSv02"}
_SHORTEST_S = 0.1
_FULL_SCALE = 32767 / 32768


def installed_version() -> str:
    try:
        return importlib.metadata.version("opensmile")
    except importlib.metadata.PackageNotFoundError as error:
        raise missing_extra(f"measuring {' or '.join(SETS)}", "opensmile") from error


@cache
def _smile(name: str) -> Any:
    installed_version()
    import opensmile

    return opensmile.Smile(opensmile.FeatureSet[SETS[name]], opensmile.FeatureLevel.Functionals)


def column_names(name: str) -> tuple[str, ...]:
    return tuple(f"{name}_{column}" for column in _smile(name).feature_names)


def summarise(name: str, samples: FloatArray) -> FloatArray:
    """The set's functionals of 16 kHz samples. Too little sound, or digital silence, has none."""
    if len(samples) < _SHORTEST_S * SAMPLE_RATE_HZ or not samples.any():
        return np.full(_smile(name).num_features, np.nan)
    # openSMILE takes 16-bit samples, and a louder one would wrap around.
    return _smile(name)(samples.clip(-1, _FULL_SCALE), SAMPLE_RATE_HZ).ravel()


def measure(utterances: Iterable[Any], name: str) -> UtteranceRows:
    return UtteranceRows.of(((one.start_s, summarise(name, one.samples)[None]) for one in utterances), np.float32)
