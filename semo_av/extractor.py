"""What an extractor declares of itself, and finding today's columns for those that a stored file names."""

import hashlib
import importlib
import importlib.metadata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any, Literal, NamedTuple, Self

import numpy as np

from semo_av.arrays import FloatArray


class Redefined(NamedTuple):
    """A column whose meaning changed."""

    version: int
    """The first to have the new meaning."""
    former: str | None = None
    """The column that still holds the old meaning, if one does."""


@dataclass(frozen=True)
class Extractor:
    """A declaration. It loads no library, so a run from the cache stays light."""

    name: str
    version: int
    """Raise it whenever a result changes. What was stored stays usable, but for columns that are `redefined`."""
    row: Literal["utterance", "face frame"]
    columns: tuple[str, ...] = field(default=(), compare=False, repr=False)
    """Empty where a pretrained model or a library names them."""
    libraries: tuple[str, ...] = ()
    """The distributions whose versions its results depend on."""
    function: str = ""
    """``module:name``. From utterances and the settings to `UtteranceRows`, or from a `Mesh` to one row."""
    always: bool = False
    """Whether it runs with every recording and session, rather than when something needs it."""
    redefined: Mapping[str, Redefined] = field(default_factory=dict, compare=False)
    settings: tuple[tuple[str, Any], ...] = ()
    chunk_s: float = 120
    """How much sound one task takes."""
    held_s: float = 0
    """In a video, a face's row also stands for its frames within this time, while the same parts are seen."""

    def using(self, **settings: Any) -> Self:
        """With keywords for its function, which must be hashable and fit JSON."""
        return replace(self, settings=tuple(settings.items()))

    def load(self) -> Callable[..., Any]:
        module, name = self.function.split(":")
        return getattr(importlib.import_module(module), name)

    @cached_property
    def cache_key(self) -> list[Any]:
        columns = hashlib.sha256(" ".join(self.columns).encode()).hexdigest()[:16]
        return [self.name, self.version, columns, *map(library_version, self.libraries)]

    def todays_names(self, names: Sequence[str], version: int) -> list[str | None]:
        """What columns of that version are called now. `None` for one that is no longer measured."""
        known = set(self.columns)
        changes = {name: change.former for name, change in self.redefined.items() if version < change.version}
        return [now if (now := changes.get(name, name)) in known else None for name in names]

    def positions(self, names: Sequence[str], version: int) -> list[int]:
        """Where to read columns of that version today. Raises `ValueError` if one cannot be read."""
        if version > self.version:
            raise ValueError(f"a later release measured its {self.name}")
        position = {name: at for at, name in enumerate(self.columns)}
        found = self.todays_names(names, version)
        if None in found:
            raise ValueError(f"this release does not measure '{names[found.index(None)]}' as it needs")
        return [position[str(name)] for name in found]

    def rearranged(self, table: FloatArray, names: Sequence[str], version: int) -> FloatArray:
        """Stored rows in today's columns. What was not stored with today's meaning is missing."""
        found = self.todays_names(names, version)
        if found == list(self.columns):
            return table
        position = {name: at for at, name in enumerate(found)}
        padded = np.hstack([table, np.full((len(table), 1), np.nan, table.dtype)])
        return padded[:, [position.get(name, -1) for name in self.columns]]


library_version = cache(importlib.metadata.version)
