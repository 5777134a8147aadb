"""Analyses that go on whatever becomes of the page that asked for them. One runs at a time."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from semo_av.batch.gathering import Progress
from semo_av.errors import SemoError, UsageError
from semo_av.studio.routing import EXPECTED, Nothing, action, message_of
from semo_av.studio.workspace import Workspace

MOST_WAITING = 100


class RecordingForm(BaseModel):
    path: str


@dataclass
class _Run:
    path: str
    share: float | None = None
    """`None` while it waits for its turn."""
    results: str | None = None
    error: str | None = None
    ended: bool = False


_runs: dict[tuple[Workspace, str], _Run] = {}
_STARTING, _TURN = threading.Lock(), threading.Lock()


def start(workspace: Workspace, path: str, work: Callable[[Progress], str]) -> dict[str, str]:
    """``work`` analyses the recording at ``path``, and gives the name of its results."""
    key, run = (workspace, path), _Run(path)

    def progress(done: float, total: float) -> None:
        if _runs.get(key) is not run or not threading.main_thread().is_alive():
            raise SemoError("the analysis was cancelled")
        run.share = done / total if total else 0

    def carry_out() -> None:
        try:
            with _TURN:
                progress(0, 1)
                run.results = work(progress)
        except Exception as error:
            run.error = message_of(error)
            if not isinstance(error, EXPECTED):
                raise
        finally:
            run.ended = True

    with _STARTING:
        waiting = [other for other, one in _runs.items() if not one.ended]
        if key in waiting:
            raise UsageError(f"{path} is being analysed already.")
        if len(waiting) >= MOST_WAITING:
            raise UsageError(f"{MOST_WAITING} analyses are waiting. For many recordings, use semo-av analyze.")
        _runs[key] = run
    threading.Thread(target=carry_out, daemon=False).start()
    return {"path": path}


def report(workspace: Workspace, _: Nothing) -> list[dict[str, Any]]:
    """One that has ended stays until it is dismissed."""
    with _STARTING:
        return [dict(vars(run)) for (owner, _), run in _runs.items() if owner is workspace]


def dismiss(workspace: Workspace, form: RecordingForm) -> None:
    with _STARTING:
        _runs.pop((workspace, form.path), None)


routes = [action("/analyses", Nothing, report), action("/dismiss", RecordingForm, dismiss)]
