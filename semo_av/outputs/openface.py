"""openface.csv: those of OpenFace 2's columns that we measure, with its names, units and signs."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from pyarrow import csv

from semo_av.analysis.action_units import PRESENT, facs_column
from semo_av.analysis.case_result import CaseResult
from semo_av.analysis.result import RecordingAnalysis
from semo_av.arrays import FloatArray, IntArray
from semo_av.errors import InputError
from semo_av.formats.storage import whole_file
from semo_av.people.person import row_at

_UNITS = tuple(f"AU{number}" for number in (1, 2, 4, 5, 6, 7, 9, 12, 14, 15, 17, 20, 23, 25, 45))
_ANGLES = ("gaze_angle_x", "gaze_angle_y", "pose_Rx", "pose_Ry", "pose_Rz")
_LEFT_OUT = (
    "openface.csv leaves out AU10 and AU26, which agree too little with coders, and what semo-av does not measure: "
    "AU28, gaze_0_x to gaze_1_z, pose_Tx to pose_Tz, and OpenFace's landmarks and shape parameters."
)
_INTERPOLATED = "openface.csv is interpolated between the frames that were measured; --fps all measures every frame."
_LEVEL_GAZE_DEG = -15
"""The `gaze_pitch` of the London Set's people, who look into the lens: irises rest above the eye corners."""
_LONGEST_BLINK_S = 0.6
_ROUNDING_S = 1e-3
_FRAMES_AT_ONCE = 6000


class _Face(NamedTuple):
    number: int
    start_s: FloatArray
    end_s: FloatArray
    values: FloatArray
    """A row for each measured frame: the confidence, the angles and the intensities."""


def write_openface(path: Path, recording: RecordingAnalysis) -> list[str]:
    """A row for each face in each frame of the trials. A frame with none has zeros, as in OpenFace."""
    info, people = recording.tracks[0].case.info, [result.case.person for result in recording.tracks]
    if not info.width:
        raise InputError(f"{recording.path}: it has no picture")
    if info.kind == "video" and not info.path.is_dir():
        from semo_av.media.frame_times import frame_times

        time_s = frame_times(info)
    elif info.kind == "video":
        time_s = np.unique(np.concatenate([person.tick_s for person in people]))
    else:
        time_s = np.arange(max(round(info.duration_s * info.fps), 1)) / (info.fps or 1)
    within = [(time_s + _ROUNDING_S >= one.start_s) & (time_s + _ROUNDING_S < one.end_s) for one in people]
    frames = np.flatnonzero(np.any(within, axis=0))
    faces, found = [face for result in recording.tracks if (face := _measured(result))], 0
    with whole_file(path) as partial, partial.open("wb") as stream:
        for some in np.array_split(frames, len(frames) // _FRAMES_AT_ONCE + 1):
            table = _rows(faces, some, time_s[some])
            stream.write(b"" if stream.tell() else f"{','.join(table)}\n".encode())
            columns = {name: pa.array(values, from_pandas=True) for name, values in table.items()}
            csv.write_csv(pa.table(columns), stream, csv.WriteOptions(include_header=False))
            found += int(table["success"].sum())
    return [_LEFT_OUT, *([_INTERPOLATED] if found > sum(len(face.values) for face in faces) else [])]


def _measured(result: CaseResult) -> _Face | None:
    from scipy.spatial.transform import Rotation

    track, face = result.case.person.face, result.scoring.face
    if track is None or face is None:
        return None
    gaze = [_over_blinks(face.start_s, face.raw["gaze_yaw"]), _over_blinks(face.start_s, face.raw["gaze_pitch"])]
    # Ours turn the head about the picture's axes in turn. OpenFace's product, Rx Ry Rz, has the other order.
    angles = np.c_[face.raw["head_pitch"], -face.raw["head_yaw"], face.raw["head_roll"]]
    pose = Rotation.from_euler("xyz", angles, degrees=True).as_euler("XYZ")
    columns = [track.tracking_confidence, *np.radians([gaze[0], gaze[1] - _LEVEL_GAZE_DEG]), *pose.T]
    values = np.array([*columns, *(face.facs[name] for name in _UNITS)], np.float32).T
    result.release()
    return _Face((result.case.track or 1) - 1, face.start_s, face.end_s, values)


def _over_blinks(time_s: FloatArray, gaze: FloatArray) -> FloatArray:
    """Shut eyes have no gaze. OpenFace's columns have no gaps, so a blink is bridged; a longer gap stays."""
    seen = ~np.isnan(gaze)
    if not seen.any():
        return gaze
    after = np.searchsorted(time_s[seen], time_s)
    edges_s = np.r_[time_s[0], time_s[seen], time_s[-1]]
    brief = edges_s[after + 1] - edges_s[after] <= _LONGEST_BLINK_S
    return np.where(brief, np.interp(time_s, time_s[seen], gaze[seen]), gaze)


def _rows(faces: Sequence[_Face], frames: IntArray, time_s: FloatArray) -> dict[str, np.ndarray]:
    parts, empty = [], np.ones(len(frames), bool)
    for face in faces:
        at, values = _at(face, time_s)
        parts.append(np.c_[at, np.full(len(at), face.number), np.ones(len(at)), values])
        empty[at] = False
    lost = np.zeros((empty.sum(), 4 + len(_ANGLES) + len(_UNITS)))
    lost[:, 0], lost[:, 1] = np.flatnonzero(empty), min((face.number for face in faces), default=0)
    rows = np.vstack([*parts, lost])
    # Trials may overlap, and a face still has one row in a frame.
    rows = rows[np.unique(rows[:, :2], axis=0, return_index=True)[1]].round(3) + 0.0
    (at, number, success), confidence = rows[:, :3].T.astype(int), rows[:, 3]
    intensities = dict(zip((facs_column(name).upper() for name in _UNITS), rows[:, -len(_UNITS) :].T, strict=True))
    return (
        {"frame": frames[at] + 1, "face_id": number, "timestamp": time_s[at].round(3)}
        | {"confidence": confidence, "success": success}
        | dict(zip(_ANGLES, rows[:, 4:].T, strict=False))
        | {f"{name}_r": values for name, values in intensities.items()}
        | {f"{name}_c": np.floor(values).clip(max=PRESENT) for name, values in intensities.items()}
    )


def _at(face: _Face, time_s: FloatArray) -> tuple[IntArray, FloatArray]:
    """Which of these times have the face, and its values there."""
    rows = row_at(face.start_s, face.end_s, time_s + _ROUNDING_S)
    at = np.flatnonzero(rows >= 0)
    rows, following = rows[at], np.minimum(rows[at] + 1, len(face.values) - 1)
    late_s = time_s[at] - face.start_s[rows]
    between = (late_s > _ROUNDING_S) & (np.abs(face.start_s[following] - face.end_s[rows]) < _ROUNDING_S)
    step = np.nan_to_num(face.values[following] - face.values[rows])
    return at, face.values[rows] + step * (between * late_s / (face.end_s - face.start_s)[rows])[:, None]
