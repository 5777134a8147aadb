"""The Label page: rounds of the recordings that teach the most."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, Field

from semo_av.analysis.method import load_method
from semo_av.batch.gathering import Progress
from semo_av.batch.inputs import Scope
from semo_av.batch.options import Options
from semo_av.emotions import canonical_emotion
from semo_av.errors import UsageError
from semo_av.live.session import LONGEST_NAME
from semo_av.measuring.session_facts import RECORDING
from semo_av.media.discovery import is_session
from semo_av.outputs.palette import emotion_colours
from semo_av.selection.pool import LabelPool, parse_emotions, with_labels
from semo_av.studio.labelling import PEOPLE_WAYS, Labelling, PeopleWay, Preferences, with_people
from semo_av.studio.library import model_location
from semo_av.studio.routing import action, job
from semo_av.studio.workspace import Workspace
from semo_av.training.dataset import read_listing

ROUND = 10
_MOST_OPEN = 2


class PoolForm(BaseModel):
    pool: str
    model: str = ""


class Opening(PoolForm):
    people: PeopleWay | None = None
    """A new way to tell who is in the recordings that name nobody."""


class Round(PoolForm):
    emotions: Annotated[str, Field(max_length=50 * LONGEST_NAME)] | None = None
    """A new list, as it was typed."""


class Undoing(PoolForm):
    row: int | None = None


class Answer(PoolForm):
    row: int = Field(ge=0)
    emotion: str = Field(max_length=LONGEST_NAME)
    """Empty to skip the recording for good."""


_open: dict[tuple[Path, str], Labelling] = {}


def open_pool(workspace: Workspace, form: Opening, progress: Progress) -> dict[str, Any]:
    path, method = workspace.path(form.pool), load_method(model=model_location(workspace, form.model or "default"))
    listing = with_labels(read_listing(path, Scope(), labelled=False), ())
    for trial in listing.trials:
        workspace.path(trial.path)
    beside = path if path == workspace.root else path.parent
    file = workspace.path(beside / f"{path.name if path.is_dir() else path.stem}-labels.csv")
    stored = Preferences.load(file)
    people = form.people or stored.people
    pool = LabelPool.measure(with_people(listing, people), method, Options(baseline="adapted"), progress)
    labelling = Labelling(pool, file)
    if form.people:
        labelling.rename()
    emotions = stored.emotions or list(dict.fromkeys([*method.emotions, *filter(None, labelling.labels().tolist())]))
    Preferences(emotions, people).save(file)
    _open.pop((path, form.model), None)
    _open[path, form.model] = labelling
    for old in list(_open)[:-_MOST_OPEN]:
        _open.pop(old, None)
    return labelling.tally() | {
        "file": workspace.name(file),
        "people": people,
        "ways": {} if all(trial.person for trial in listing.trials) else PEOPLE_WAYS,
        "is_named": all(pool.dataset.people),
        "left_out": pool.left_out,
        "failures": pool.dataset.failures[:3],
    }


def next_round(workspace: Workspace, form: Round) -> dict[str, Any]:
    """Retrain on every label so far. The guesses are shown only afterwards, or they would sway the labels."""
    labelling = _labelling(workspace, form)
    stored = Preferences.load(labelling.file)
    emotions = stored.emotions if form.emotions is None else parse_emotions(form.emotions)
    if len(emotions) < 2:
        raise UsageError("Name at least two emotions, with commas between them.")
    found = labelling.pool.suggest(labelling.labels(), emotions, "margin", ROUND, skipped=labelling.answers())
    if emotions != stored.emotions:
        replace(stored, emotions=emotions).save(labelling.file)
    guesses = zip(found.rows.tolist(), found.chances.argmax(axis=1), strict=True)
    items = [_item(workspace, labelling, row) | {"guess": found.emotions[best]} for row, best in guesses]
    return labelling.tally() | {"items": items, "emotions": emotions, "colours": emotion_colours(found.emotions)}


def answer(workspace: Workspace, form: Answer) -> dict[str, Any]:
    """``earlier`` is the answer that stands instead, from another tab; ``taken`` are the rows that have one."""
    labelling = _labelling(workspace, form)
    if form.row >= len(labelling.pool.dataset.cases):
        raise UsageError("that recording is not in the pool")
    earlier = labelling.add(form.row, canonical_emotion(form.emotion))
    return labelling.tally() | {"earlier": earlier, "taken": list(labelling.answers())}


def undo(workspace: Workspace, form: Undoing) -> dict[str, Any]:
    """Take back that row's answer, or else the file's last, even one from another day."""
    labelling = _labelling(workspace, form)
    answers = labelling.answers()
    row = next(reversed(answers), None) if form.row is None else form.row
    if row is None or row not in answers:
        raise UsageError("There is nothing to undo.")
    labelling.remove(row)
    return labelling.tally() | {"item": _item(workspace, labelling, row), "was": answers[row]}


def _labelling(workspace: Workspace, form: PoolForm) -> Labelling:
    if (labelling := _open.get((workspace.path(form.pool), form.model))) is None:
        raise UsageError("That pool is no longer loaded; open it again. Your labels are saved.")
    return labelling


def _item(workspace: Workspace, labelling: Labelling, row: int) -> dict[str, Any]:
    case = labelling.pool.dataset.cases[row]
    trial, face, span = case.trial, case.person.face, {"start_s": case.person.start_s, "end_s": case.person.end_s}
    path = workspace.path(trial.path / RECORDING if is_session(trial.path) else trial.path)
    return span | {
        "row": row,
        "media": workspace.name(path) if path.exists() else None,
        "stretch": span | {"channel": trial.channel, "audio_track": case.info.audio_track or None},
        "no_media": None if path.exists() else "This session kept no picture and no sound.",
        **{name: getattr(case.info, name) for name in ("kind", "duration_s")},
        "box": np.median(face.box, axis=0).tolist()
        if face and (trial.track or trial.face_at or trial.speaker)
        else None,
    }


routes = [
    job("/open", Opening, open_pool),
    action("/round", Round, next_round),
    action("/answer", Answer, answer),
    action("/undo", Undoing, undo),
]
