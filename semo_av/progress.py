"""Showing how far long work has come, in a notebook, a terminal or a log file."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from typing import Any, TypeAlias

Advance: TypeAlias = Callable[[float, float], None]
"""Called with how much is done, and how much there is."""

_LOG_EVERY_S = 10.0
_QUIET_S, _REDRAW_S = 0.5, 0.2


def progress_bar(label: str = "Measuring", *, shown: bool | None = True) -> AbstractContextManager[Advance]:
    """With ``shown`` left open, only a notebook shows it: a script's output is its own."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if hasattr(shell, "kernel") and shown is not False:
        return _in_notebook(label)
    if not shown:
        return nullcontext(lambda done, total: None)
    return _in_terminal(label) if sys.stderr.isatty() else nullcontext(_in_log(label))


@contextmanager
def _in_notebook(label: str) -> Iterator[Advance]:
    """Plain HTML, which needs no widgets. Work that is over at once shows nothing."""
    from IPython.display import display

    bar: Any = None

    def draw(share: float) -> None:
        nonlocal bar
        text = f"{label}: {share:.0%}"
        content = {"text/plain": text, "text/html": f'<progress value="{share:.3f}"></progress> {text}'}
        if bar:
            bar.update(content, raw=True)
        else:
            bar = display(content, raw=True, display_id=True)

    try:
        yield _now_and_then(draw, _QUIET_S, _REDRAW_S)
    finally:
        if bar:
            bar.update({"text/plain": ""}, raw=True)


@contextmanager
def _in_terminal(label: str) -> Iterator[Advance]:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True, soft_wrap=True)
    with Progress(console=console, transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _in_log(label: str) -> Advance:
    def log(share: float) -> None:
        with suppress(OSError):  # The reader has gone.
            print(f"{label}: {share:.0%}", file=sys.stderr, flush=True)

    return _now_and_then(log, _LOG_EVERY_S, _LOG_EVERY_S)


def _now_and_then(show: Callable[[float], None], first_s: float, every_s: float) -> Advance:
    due_s = time.monotonic() + first_s

    def advance(done: float, total: float) -> None:
        nonlocal due_s
        if total and time.monotonic() >= due_s:
            due_s = time.monotonic() + every_s
            show(done / total)

    return advance
