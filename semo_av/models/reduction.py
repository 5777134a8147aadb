"""A choice of features, and what applies it once it is fitted. None of this needs scikit-learn."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from semo_av.arrays import FloatArray, IntArray
from semo_av.errors import InputError, unknown
from semo_av.formats.storage import read_document
from semo_av.voice.groups import VOICE_GROUPS

FORMAT_VERSION = 1
FILE_NAME = "selection.json"
RELIEF, CHI_SQUARE, AUTOENCODER, NONE = SELECTORS = ("relief-f", "chi-square", "autoencoder", "none")
UNITS = "units"
_WILD = 4


@dataclass(frozen=True)
class Recipe:
    """What to select from and how. It names no feature, because each fit selects anew from its own examples."""

    group: str
    selector: str
    size: int

    def __str__(self) -> str:
        return f"{self.group}, " + (f"all {self.size}" if self.selector == NONE else f"{self.size} by {self.selector}")


@dataclass(frozen=True)
class Choice:
    voice: Recipe | None = None
    face: Recipe | None = None
    people: frozenset[str] = frozenset()
    """Those on whom the recipes were compared."""

    @classmethod
    def load(cls, path: Path) -> Self:
        """From the folder that `semo-av select` wrote, or its file."""
        path = path / FILE_NAME if path.is_dir() else path
        stored = read_document(path, "selection", FORMAT_VERSION)
        try:
            voice, face = (stored["choice"].get(side) for side in ("voice", "face"))
            return cls(
                _checked(voice, tuple(VOICE_GROUPS), SELECTORS) if voice else None,
                _checked(face, (UNITS,), (RELIEF, CHI_SQUARE, NONE)) if face else None,
                frozenset(str(name) for names in stored.get("folds", {}).values() for name in names),
            )
        except ValueError as error:
            raise InputError(f"{path}: {error}") from error
        except (KeyError, TypeError, AttributeError) as error:
            raise InputError(f"{path}: a choice has a group, a selector and a size ({error!r})") from error


def _checked(stored: dict[str, object], groups: tuple[str, ...], selectors: tuple[str, ...]) -> Recipe:
    group, selector, size = str(stored["group"]), str(stored["selector"]), stored["size"]
    for kind, name, valid in (("group", group, groups), ("selector", selector, selectors)):
        if name not in valid:
            raise ValueError(unknown(kind, name, valid))
    if not isinstance(size, int) or size < 1:
        raise ValueError(f"the size must be a whole number from 1, not {size!r}")
    return Recipe(group, selector, size)


@dataclass(frozen=True)
class Reduction:
    """Standard scores of some columns, the best first, or an autoencoder's code of them."""

    columns: IntArray
    centre: FloatArray
    scale: FloatArray
    weights: FloatArray
    """The encoder, of shape (columns, units). With no units there is none."""
    biases: FloatArray

    @classmethod
    def standardising(cls, x: FloatArray) -> Self:
        """Keeps every column."""
        seen = np.isfinite(x)
        counts = np.maximum(seen.sum(axis=0), 1)
        centre = (x.sum(axis=0, where=seen, dtype=float) / counts).astype(np.float32)
        scale = np.sqrt(np.square(x - centre, dtype=float).sum(axis=0, where=seen) / counts).astype(np.float32)
        scale[scale <= 1e-6 * np.abs(centre)] = np.inf  # A constant's rounding errors are no signal.
        return cls(np.arange(x.shape[1]), centre, scale, np.empty((x.shape[1], 0), np.float32), np.empty(0, np.float32))

    def keeping(self, order: IntArray) -> Self:
        return type(self)(self.columns[order], self.centre[order], self.scale[order], self.weights[order], self.biases)

    def __call__(self, x: FloatArray) -> FloatArray:
        """A missing value counts as average, and a wild one as no more than extreme."""
        scores = (x.take(self.columns, axis=1).astype(np.float32, copy=False) - self.centre) / self.scale
        scores[np.isnan(scores)] = 0
        scores.clip(-_WILD, _WILD, out=scores)
        return np.tanh(scores @ self.weights + self.biases) if len(self.biases) else scores
