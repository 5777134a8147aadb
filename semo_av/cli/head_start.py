"""What a command that measures does before it loads its libraries, which takes about a second."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path


def head_start(inputs: Sequence[str], jobs: int | None, *, cache: bool, scheduler: str | None) -> None:
    """Have workers load theirs meanwhile, if an input is a file that is new to the cache."""
    from semo_av.measuring.cache import Cache
    from semo_av.measuring.workers import start_workers

    if "numpy" not in sys.modules:  # Its threads would only take cores from the workers.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    store = Cache(enabled=cache)
    files = (path for path in map(Path, inputs) if path.suffix.lower() != ".csv" and os.path.isfile(path))  # noqa: PTH113
    if not scheduler and not all(map(store.has_seen, files)):
        start_workers(min(jobs or 2, 2))
