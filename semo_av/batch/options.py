"""How recordings are measured and which baseline they get."""

from dataclasses import dataclass, field
from typing import get_args

from semo_av.baseline.personal import Mode
from semo_av.errors import UsageError, unknown
from semo_av.fusion import Modality
from semo_av.measuring.listening import Listening

DEFAULT_FPS = 10.0


@dataclass(frozen=True)
class Options:
    modality: Modality = "both"
    baseline: Mode = "adapted"
    fps: float | None = DEFAULT_FPS
    """`None` for every frame."""
    jobs: int | None = None
    cache: bool = True
    scheduler: str | None = None
    listening: Listening = field(default_factory=Listening)
    """What the method's neural models need measured."""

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
