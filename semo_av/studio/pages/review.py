"""The Review page: analysing a recording, showing results, and correcting labels."""

import math
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from semo_av.analysis.method import load_method
from semo_av.batch.gathering import Progress
from semo_av.batch.options import Options
from semo_av.batch.run import analyze_trials, settings_of
from semo_av.emotions import canonical_emotion
from semo_av.errors import InputError
from semo_av.formats.manifest import Trial, path_cell
from semo_av.live.session import LONGEST_NAME, score_session
from semo_av.media.discovery import check_readable, is_session
from semo_av.outputs.folders import recording_folders
from semo_av.outputs.results import Wanted, write_results
from semo_av.studio.labels import LABELS, is_same_source, read_labels, set_label, span_of
from semo_av.studio.results import Results, reading
from semo_av.studio.routing import EXPECTED, action, job
from semo_av.studio.workspace import Workspace


class RecordingForm(BaseModel):
    path: str


class Several(BaseModel):
    results: list[str] = Field(max_length=100)


class Track(BaseModel):
    results: str
    track: int = Field(0, ge=0)
    """Its position in the record."""


class Label(Track):
    start_s: float = Field(ge=0, lt=1e6)
    end_s: float = Field(gt=0, lt=1e6)
    emotion: str = Field(max_length=LONGEST_NAME)
    person: str = Field("", max_length=LONGEST_NAME)


def analyze(workspace: Workspace, form: RecordingForm, progress: Progress) -> dict[str, str]:
    """A recording's results go under ``results``. An unfinished session is finished in its own folder."""
    path, method = workspace.path(form.path), load_method()
    if is_session(path):
        output, recordings = path, score_session(path, method).recordings
    else:
        check_readable(path)
        output, options = recording_folders(workspace.path("results"), [path])[path], Options()
        recordings = tuple(analyze_trials([Trial(path, workspace.name(path))], method, options, progress))
        if recordings[0].tracks:
            write_results(output, [path], recordings, Wanted(settings=settings_of(method, options)))
    if not recordings[0].tracks:
        raise InputError(recordings[0].failures[0].message)
    return {"results": workspace.name(recording_folders(output, [path])[path])}


def overviews(workspace: Workspace, form: Several) -> dict[str, Any]:
    """A folder that cannot be read is left out here, and explained when it is opened."""
    found = {}
    for name in form.results:
        with suppress(*EXPECTED), reading(name):
            found[name] = Results(workspace, name).overview()
    return found


def show(workspace: Workspace, form: Track) -> dict[str, Any]:
    with reading(form.results):
        results = Results(workspace, form.results)
        return results.view(form.track) | _labels(workspace, results, form.track)


def label(workspace: Workspace, form: Label) -> dict[str, Any]:
    if form.end_s - form.start_s < 0.001:
        raise InputError("a label must end after it starts")
    with reading(form.results):
        results = Results(workspace, form.results)
        cells = _whose(workspace, results, form.track)
    given = {"person": form.person.strip(), "emotion": canonical_emotion(form.emotion)}
    span = {"start": f"{form.start_s:.3f}", "end": f"{form.end_s:.3f}"}
    set_label(workspace.path(LABELS), {"path": cells["path"]} | given | span | cells)
    return _labels(workspace, results, form.track)


def _whose(workspace: Workspace, results: Results, index: int) -> dict[str, str]:
    """The manifest's cells that name a track, and measure it as it was measured here."""
    manifest, tracks = workspace.path(LABELS), results.record["tracks"]
    track, trial = tracks[index], tracks[index]["trial"]
    match results.neutral(index):
        case (start_s, end_s):
            neutral = f"{start_s:.10g}-{end_s:.10g}"
        case Path() as file:
            neutral = path_cell(file, manifest)
        case word:
            neutral = word or ""
    is_one_of_several = trial["face_track"] or len({one["track"] for one in tracks}) > 1
    return {
        "path": path_cell(results.recording, manifest),
        "face_track": str(track["track"] or "") if is_one_of_several else "",
        "audio_channel": str(trial["audio_channel"] or ""),
        "neutral": neutral,
    }


def _labels(workspace: Workspace, results: Results, index: int) -> dict[str, Any]:
    """Those of this face, channel and trial. Another trial of the same recording may be of another person."""
    cells, trial = _whose(workspace, results, index), results.record["tracks"][index]["trial"]
    labels = [
        {"start_s": span[0], "end_s": span[1], "emotion": row.get("emotion"), "person": row.get("person")}
        for row in read_labels(workspace.path(LABELS))
        if is_same_source(row, cells)
        and (span := span_of(row))
        and trial["start_s"] <= sum(span) / 2 < (trial["end_s"] or math.inf)
    ]
    return {"labels": labels, "manifest": LABELS}


routes = [
    job("/analyze", RecordingForm, analyze),
    action("/overviews", Several, overviews),
    action("/show", Track, show),
    action("/label", Label, label),
]
