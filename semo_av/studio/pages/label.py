"""The Label page: rounds of the recordings that teach the most. The file of labels is the session's whole state."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, Field

from semo_av.analysis.case import Case
from semo_av.analysis.method import load_method
from semo_av.batch.gathering import Progress
from semo_av.batch.inputs import Scope
from semo_av.batch.options import Options
from semo_av.emotions import canonical_emotion
from semo_av.errors import UsageError
from semo_av.formats.manifest import read_manifest
from semo_av.live.session import LONGEST_NAME
from semo_av.outputs.palette import emotion_colours
from semo_av.selection.pool import LabelPool, identity, manifest_cells, with_labels
from semo_av.studio.labels import read_labels, set_label
from semo_av.studio.routing import action, job
from semo_av.studio.workspace import Workspace
from semo_av.training.dataset import read_listing

ROUND = 10
_MOST_OPEN = 2
Emotion = Annotated[str, Field(max_length=LONGEST_NAME)]


class PoolForm(BaseModel):
    pool: str
    model: str = ""
    """A folder from `semo-av train`; empty for the shipped model."""


class Round(PoolForm):
    emotions: list[Emotion]


class Answer(PoolForm):
    row: int = Field(ge=0)
    emotion: Emotion
    """Empty to skip the recording for good."""


@dataclass(frozen=True)
class Session:
    workspace: Workspace
    pool: LabelPool
    file: Path

    @cached_property
    def _rows(self) -> dict[Hashable, int]:
        return {identity(case.trial): row for row, case in enumerate(self.pool.dataset.cases)}

    def answers(self) -> dict[int, str]:
        """What the file says of the pool's cases, in the order in which it was said. A skipped one is empty."""
        said = read_manifest(self.file) if read_labels(self.file) else []
        return {self._rows[key]: trial.label for trial in said if (key := identity(trial)) in self._rows}

    def labels(self, answers: dict[int, str]) -> np.ndarray:
        return np.array([answers.get(row) or label for row, label in enumerate(self.pool.dataset.labels)], str)

    def save(self, row: int, emotion: str, *, keep_empty: bool) -> None:
        cells = manifest_cells(self.pool.dataset.cases[row], self.file)
        set_label(self.file, cells | {"emotion": emotion}, keep_empty=keep_empty)

    def tally(self) -> dict[str, Any]:
        answers = self.answers()
        labels = self.labels(answers)
        emotions, counts = np.unique(labels[labels != ""], return_counts=True)
        skipped = sum(not labels[row] for row in answers)
        return {
            "counts": dict(zip(emotions.tolist(), counts.tolist(), strict=True)),
            "saved": len(answers),
            "skipped": skipped,
            "left": len(labels) - int(counts.sum()) - skipped,
        }

    def item(self, row: int) -> dict[str, Any]:
        case = self.pool.dataset.cases[row]
        trial, media = case.trial, self.workspace.path(case.info.path)
        is_stored = media.is_file() or case.info.kind == "sequence"
        return {
            "row": row,
            "media": self.workspace.name(media) if is_stored else None,
            "no_media": None if is_stored else "This session kept no picture and no sound.",
            **{name: getattr(case.info, name) for name in ("kind", "duration_s")},
            **{name: getattr(case.person, name) for name in ("start_s", "end_s")},
            "box": _box(case) if trial.track else None,
            "channel": trial.channel,
        }


_sessions: dict[tuple[Path, str], Session] = {}


def open_pool(workspace: Workspace, form: PoolForm, progress: Progress) -> dict[str, Any]:
    path = workspace.path(form.pool)
    method = load_method(model=workspace.path(form.model) if form.model else None)
    listing = with_labels(read_listing(path, Scope(), labelled=False), ())
    for trial in listing.trials:
        workspace.path(trial.path)
    beside = path if path == workspace.root else path.parent
    file = workspace.path(beside / f"{path.name if path.is_dir() else path.stem}-labels.csv")
    session = Session(workspace, LabelPool.measure(listing, method, Options(baseline="adapted"), progress), file)
    _sessions.pop((path, form.model), None)
    _sessions[path, form.model] = session
    for old in list(_sessions)[:-_MOST_OPEN]:
        _sessions.pop(old, None)
    tally = session.tally()
    return tally | {
        "file": workspace.name(file),
        "emotions": list(dict.fromkeys([*method.emotions, *tally["counts"]])),
        "left_out": session.pool.left_out,
        "failures": session.pool.dataset.failures[:3],
    }


def next_round(workspace: Workspace, form: Round) -> dict[str, Any]:
    """Retrain on every label so far. The guesses are shown only afterwards, or they would sway the labels."""
    session, emotions = _session(workspace, form), [*dict.fromkeys(filter(None, map(canonical_emotion, form.emotions)))]
    answers = session.answers()
    found = session.pool.suggest(session.labels(answers), emotions, "margin", ROUND, skipped=answers)
    guesses = [found.emotions[best] for best in found.chances.argmax(axis=1)]
    items = [session.item(row) | {"guess": guess} for row, guess in zip(found.rows.tolist(), guesses, strict=True)]
    return session.tally() | {"items": items, "emotions": emotions, "colours": emotion_colours(found.emotions)}


def answer(workspace: Workspace, form: Answer) -> dict[str, Any]:
    session = _session(workspace, form)
    if form.row >= len(session.pool.dataset.cases):
        raise UsageError("that recording is not in the pool")
    session.save(form.row, canonical_emotion(form.emotion), keep_empty=True)
    return session.tally()


def undo(workspace: Workspace, form: PoolForm) -> dict[str, Any]:
    """Take back the file's last answer, even one from another day."""
    session = _session(workspace, form)
    if not (answers := session.answers()):
        raise UsageError("There is nothing to undo.")
    row, emotion = answers.popitem()
    session.save(row, "", keep_empty=False)
    return session.tally() | {"item": session.item(row), "was": emotion}


def _session(workspace: Workspace, form: PoolForm) -> Session:
    if (session := _sessions.get((workspace.path(form.pool), form.model))) is None:
        raise UsageError("That pool is no longer loaded; open it again. Your labels are saved.")
    return session


def _box(case: Case) -> list[float] | None:
    """Where the face that is meant mostly is, in fractions of the picture."""
    track = case.person.face
    return None if track is None else np.median(track.box, axis=0).tolist()


routes = [
    job("/open", PoolForm, open_pool),
    action("/round", Round, next_round),
    action("/answer", Answer, answer),
    action("/undo", PoolForm, undo),
]
