"""Write docs/reference/python.md from the docstrings: python -m scripts.build_reference"""

import inspect
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import semo_av
from semo_av.docstrings import described
from semo_av.evaluation.results import Evaluation

PAGE = Path(__file__).parents[1] / "docs" / "reference" / "python.md"
_FIRST = ("analyze", "analyze_samples", "Analysis", "save", "evaluate", "Evaluation", "train", "calibrate", "features")
_INTERNAL = {"Analysis": ("parts",), "LiveSession": ("choose_participant", "count_dropped", "describe_microphone")}
_OPENING = """# Python reference

<!-- Written by scripts/build_reference.py from the docstrings. Change those, and run it again. -->

Each function here is in `semo_av`, and `help(semo_av.analyze)` shows the same text. One that is named after
a command does the same work. [A first study](../guide/first-study.md#in-a-notebook) shows them in use, and the
[codebook](codebook.md) defines the tables' columns.
"""


def public() -> Iterator[tuple[str, Any]]:
    """Each function and class by its name, and after a class its methods and properties."""
    things = {name: getattr(semo_av, name) for name in semo_av.__all__ if name != "__version__"}
    things["Evaluation"] = Evaluation
    for name in dict.fromkeys([*_FIRST, *sorted(things, key=lambda name: name.endswith("Error"))]):
        yield name, things[name]
        for member, value in inspect.getmembers(things[name]) if inspect.isclass(things[name]) else ():
            is_shown = inspect.isfunction(value) or isinstance(value, property | cached_property)
            if is_shown and not member.startswith("_") and member not in _INTERNAL.get(name, ()):
                yield f"{name}.{member}", value


def options(thing: Any) -> list[inspect.Parameter]:
    """What a user passes. Results and errors are made by the package, so their classes have none."""
    if not (inspect.isfunction(thing) or thing is semo_av.LiveSession):
        return []
    return [option for option in inspect.signature(thing).parameters.values() if option.name != "self"]


def reference() -> str:
    return "\n".join([_OPENING, *(_entry(name, thing) for name, thing in public())])


def _entry(name: str, thing: Any) -> str:
    (prose, words), own = described(thing), options(thing)
    required = [option.name for option in own if option.default is option.empty]
    call = f"({', '.join(required + ['...'] * (len(own) > len(required)))})" if own or inspect.isfunction(thing) else ""
    lines = [f"{'###' if '.' in name else '##'} `{name}{call}`", "", _markdown(prose), ""]
    if own:
        lines += ["| Option | Default | Meaning |", "|---|---|---|", *(_row(one, words) for one in own), ""]
    return "\n".join(lines)


def _row(option: inspect.Parameter, words: dict[str, str]) -> str:
    default = "" if option.default is option.empty else f"`{option.default!r}`".replace("'", '"')
    meaning = _markdown(words.get(option.name, "")).replace("|", r"\|")
    return f"| `{option.name}` | {default} | {meaning} |"


def _markdown(text: str) -> str:
    return re.sub(r"^(Returns|Raises):\n +", r"\1: ", text.replace("``", "`"), flags=re.MULTILINE)


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
