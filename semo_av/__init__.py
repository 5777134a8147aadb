"""Which emotion each person expresses in a recording, when, and why."""

import importlib
from typing import TYPE_CHECKING, Any

from semo_av.errors import InputError, RuleError, SemoError, UsageError
from semo_av.version import __version__

if TYPE_CHECKING:
    from semo_av.analysis.result import Analysis
    from semo_av.api import analyze, analyze_samples, calibrate, evaluate, features, train
    from semo_av.live.session import LiveSession
    from semo_av.outputs.results import save

__all__ = [
    "Analysis",
    "InputError",
    "LiveSession",
    "RuleError",
    "SemoError",
    "UsageError",
    "__version__",
    "analyze",
    "analyze_samples",
    "calibrate",
    "evaluate",
    "features",
    "save",
    "train",
]

# Each name loads its module when first used, so that importing the package, and the command's help, stay instant.
_HOMES = {
    "LiveSession": "live.session",
    "Analysis": "analysis.result",
    **dict.fromkeys(("analyze", "analyze_samples", "calibrate", "evaluate", "features", "train"), "api"),
    "save": "outputs.results",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
