"""How recordings are measured and which baseline they get."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self, TypeVar, get_args

from semo_av.baseline.personal import Mode
from semo_av.errors import UsageError, unknown
from semo_av.extractor import Extractor
from semo_av.fusion import Modality

DEFAULT_FPS = 10.0
_Settings = TypeVar("_Settings")


def by_name(kind: type[_Settings], given: Mapping[str, Any]) -> _Settings:
    """A dataclass from those of a function's arguments that it has fields for."""
    return kind(**{field.name: given[field.name] for field in fields(kind) if field.name in given})  # type: ignore[arg-type]


@dataclass(frozen=True)
class Options:
    modality: Modality = "both"
    baseline: Mode = "adapted"
    fps: float | None = DEFAULT_FPS
    """`None` for every frame."""
    jobs: int | None = None
    cache: bool = True
    scheduler: str | None = None
    needs: tuple[Extractor, ...] = ()
    """Those to run beside the ones that always do."""

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        return by_name(cls, {**given, "fps": parse_fps(given.get("fps", DEFAULT_FPS))})

    def __post_init__(self) -> None:
        for name, value, valid in (("modality", self.modality, Modality), ("baseline", self.baseline, Mode)):
            if value not in get_args(valid):
                raise UsageError(unknown(name, str(value), get_args(valid)))
        if self.jobs is not None and self.jobs < 1:
            raise UsageError(f"jobs must be 1 or more, not {self.jobs}")


def parse_fps(fps: float | str) -> float | None:
    if str(fps).casefold() == "all":
        return None
    try:
        if 0 < float(fps) < float("inf"):
            return float(fps)
    except ValueError:
        pass
    raise UsageError(f"fps must be a positive number or 'all', not '{fps}'")
