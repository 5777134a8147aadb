"""Arrays that belong to utterances, and their lookup by time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Self

import numpy as np

from semo_av.arrays import FloatArray, IntArray

_SAME_START_S = 0.15
"""Where a file's timestamps drift, two readers of it differ a little on when an utterance starts."""


@dataclass(frozen=True)
class UtteranceRows:
    """Some rows for each utterance of a recording: one for each of Whisper's layers, or one for each frame."""

    start_s: FloatArray
    counts: IntArray
    values: FloatArray
    """All the rows, one utterance after another."""

    @classmethod
    def of(cls, utterances: Iterable[tuple[float, FloatArray]], precision: type = np.float16) -> Self:
        found: list[tuple[float, FloatArray]] = [(start_s, rows.astype(precision)) for start_s, rows in utterances]
        values = np.concatenate([rows for _, rows in found]) if found else np.empty((0, 0), np.float16)
        return cls(np.array([at for at, _ in found], float), np.array([len(rows) for _, rows in found], int), values)

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        filled = [part for part in parts if len(part.start_s)] or parts[:1]
        return cls(*(np.concatenate([getattr(part, field.name) for part in filled]) for field in fields(cls)))

    def at(self, start_s: float) -> FloatArray | None:
        """The rows of the utterance that starts then."""
        distances_s = np.abs(self.start_s - start_s)
        if distances_s.min(initial=np.inf) > _SAME_START_S:
            return None
        return self._each[distances_s.argmin()]

    @cached_property
    def _each(self) -> list[FloatArray]:
        return np.split(self.values, self.counts.cumsum()[:-1])


def rows_at(start_s: FloatArray, found: UtteranceRows | None) -> list[FloatArray | None]:
    return [found.at(time_s) if found else None for time_s in start_s]
