"""landmarks.parquet: the mesh of each face in each sampled frame. It streams, so memory stays flat."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from semo_av.analysis.case_result import CaseResult
from semo_av.analysis.result import RecordingAnalysis
from semo_av.arrays import FloatArray
from semo_av.errors import InputError
from semo_av.outputs.tables import parquet_writer

_POINTS = 478
_COLUMNS = [f"{axis}_{point}" for axis in "xyz" for point in range(_POINTS)]
_ROWS_AT_ONCE = 2000
_ROUNDING_S = 1e-3


def write_landmarks(path: Path, recording: RecordingAnalysis) -> None:
    if not (results := [result for result in recording.tracks if result.case.person.face]):
        raise InputError(f"{recording.path}: no face was measured in it")
    if results[0].case.info.kind == "video" and recording.path.is_dir():
        raise InputError(f"{recording.path}: a live session keeps its measurements; analyse its video instead")
    meshes = _meshes(results)
    with parquet_writer(path) as add:
        while some := list(islice(meshes, _ROWS_AT_ONCE)):
            cases = [result.case for result, _, _ in some]
            columns = np.array([points for _, _, points in some]).T
            named = {
                "path": np.array([case.trial.name for case in cases], object),
                "person": np.array([case.name or None for case in cases], object),
                "track": np.array([case.track for case in cases], float),
                "row": np.array([case.trial.row for case in cases]),
                "time_s": np.array([time_s for _, time_s, _ in some]),
            }
            add([named | dict(zip(_COLUMNS, columns, strict=True))])


def _meshes(results: list[CaseResult]) -> Iterator[tuple[CaseResult, float, FloatArray]]:
    """A row for each that frames.csv has with a face, and empty where the mesh cannot be fitted again."""
    from semo_av.media.video import read_frames
    from semo_av.outputs.meshes import landmarks_at, sample_at

    people = [result.case.person for result in results]
    start_s, end_s = min(person.start_s for person in people), max(person.end_s for person in people)
    for frame in read_frames(results[0].case.info, start_s, end_s):
        for result, person in zip(results, people, strict=True):
            row = sample_at(person, frame.time_s)
            if person.face and row is not None and abs(person.face.time_s[row] - frame.time_s) < _ROUNDING_S:
                points = landmarks_at(person, frame)
                flat = np.full(len(_COLUMNS), np.nan) if points is None else points.T.ravel()
                yield result, person.face.time_s[row], flat.astype(np.float32)
