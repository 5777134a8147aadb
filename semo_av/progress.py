"""Showing how far long work has come, on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

_LOG_EVERY_S = 10.0


@contextmanager
def progress_bar(label: str = "Measuring", *, shown: bool | None = True) -> Iterator[Callable[[float, float], None]]:
    """Yield a function of (done, total). A terminal gets a bar, and a log file a line now and then."""
    if not shown:
        yield lambda done, total: None
        return
    if not sys.stderr.isatty():
        last = time.monotonic()

        def log(done: float, total: float) -> None:
            nonlocal last
            if total and time.monotonic() - last > _LOG_EVERY_S:
                last = time.monotonic()
                with suppress(OSError):  # The reader has gone.
                    print(f"{label}: {done / total:.0%}", file=sys.stderr, flush=True)

        yield log
        return
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True, soft_wrap=True)
    with Progress(console=console, transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
