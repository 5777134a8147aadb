"""The voice's features in named groups, for feature tables and for selection."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from semo_av.arrays import FloatArray
from semo_av.extractor import Extractor
from semo_av.voice import smile
from semo_av.voice.catalog import CUE_NAMES
from semo_av.voice.contours import CONTOUR_NAMES
from semo_av.voice.extractors import HPS, SMILE
from semo_av.voice.features import FEATURE_NAMES
from semo_av.voice.measures import VoiceMeasures
from semo_av.voice.neural.rows import UtteranceRows

_OWN_NAMES = (*FEATURE_NAMES, "intensity")
_SUBJECTS = {
    "energy": r"intensity|effort|level|loudness|band\d|speech_rate|syllables|voiced_",
    "pitch": r"pitch|harmonicity|jitter|shimmer|breathiness|h\d_|cepstral_peak|ripple|persistence",
    "mfcc": r"mfcc",
    "patterns": r"\w+_pattern",
    "spectral": r"",
}
_BASIC = re.compile(
    rf"({'|'.join(CONTOUR_NAMES)})_(\w+ed_)?(mean|deviation)|({'|'.join(CUE_NAMES)})(_log)?|\w+_pattern\d+"
)


def _group_of(name: str) -> str:
    """A cue, and a contour's means and deviations, go with their subject. Other statistics are functionals."""
    subject = next(group for group, start in _SUBJECTS.items() if re.match(start, name))
    return subject if _BASIC.fullmatch(name) else "functionals"


@dataclass(frozen=True)
class VoiceGroup:
    parts: tuple[str, ...]
    """Of the features that are always measured."""
    extra: Extractor | None = None
    """One that runs only on request."""

    @cached_property
    def _columns(self) -> list[int]:
        return [at for at, name in enumerate(_OWN_NAMES) if _group_of(name) in self.parts]

    @cached_property
    def names(self) -> tuple[str, ...]:
        more = (self.extra.columns or smile.column_names(self.extra.name)) if self.extra else ()
        return (*(_OWN_NAMES[at] for at in self._columns), *more)

    def read(self, voice: VoiceMeasures, extracted: Mapping[str, UtteranceRows]) -> FloatArray:
        """Shape (utterances, names)."""
        own = np.column_stack([voice.features, voice.cues[:, CUE_NAMES.index("intensity")]])[:, self._columns]
        values = np.full((len(own), len(self.names)), np.nan, np.float32)
        values[:, : own.shape[1]] = own
        if self.extra and self.extra.name in extracted:
            for row, start_s in enumerate(voice.start_s):
                if (found := extracted[self.extra.name].at(start_s)) is not None:
                    values[row, own.shape[1] :] = found[0]
        return values


OWN_GROUPS = ("energy", "pitch", "spectral", "mfcc", "functionals", "patterns")
VOICE_GROUPS = {
    **{name: VoiceGroup((name,), HPS if name == "pitch" else None) for name in OWN_GROUPS},
    "voice": VoiceGroup(OWN_GROUPS),
    **{name: VoiceGroup((), extractor) for name, extractor in SMILE.items()},
}
"""``voice`` is all that `analyze` measures anyway, so choosing from it costs no further pass over the sound."""
