"""The measurements that a live session keeps, and reading them back as those of a recording.

They are one file of records, each a length and a NumPy archive. Records are only ever appended, so a crash
spoils the last one at most. The first names the columns, which lets a later release read them by name.
"""

import io
import os
import struct
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from semo_av.arrays import BoolArray, FloatArray
from semo_av.errors import InputError
from semo_av.face.track import FaceChunk
from semo_av.formats.face_at import FacePlace
from semo_av.formats.storage import file_digest
from semo_av.measuring.measurements import Measurements, Request, Sound
from semo_av.measuring.microphones import Microphone
from semo_av.measuring.passes import EXTRACTORS, FACE, VOICE
from semo_av.measuring.session_facts import RECORDING, SessionFacts
from semo_av.measuring.tasks import from_arrays, to_arrays
from semo_av.media.discovery import SESSION_MEASUREMENTS
from semo_av.media.info import MediaInfo
from semo_av.voice.measures import VoiceMeasures

_PARTICIPANT = "participant"
_LENGTH = struct.Struct("<I")
_DAMAGE = (BadZipFile, zlib.error, EOFError, LookupError, RuntimeError, StopIteration, TypeError, ValueError)
_KEPT = {name: one for name, one in EXTRACTORS.items() if one.always}


class Journal:
    """Appends to a new session's measurements."""

    def __init__(self, folder: Path) -> None:
        self._stream = (folder / SESSION_MEASUREMENTS).open("xb")
        columns = {name: one.columns for name, one in _KEPT.items()}
        self._write("header", columns | {f"{name}_version": one.version for name, one in _KEPT.items()})

    def append(self, part: FaceChunk | VoiceMeasures) -> None:
        self._write(FACE if isinstance(part, FaceChunk) else VOICE, to_arrays(part))

    def append_participant(self, places: FloatArray) -> None:
        """A row for each frame in which the participant was seen: its time, and their face's box."""
        self._write(_PARTICIPANT, {"places": places})

    def close(self) -> None:
        self._stream.close()

    def _write(self, kind: str, arrays: dict[str, Any]) -> None:
        buffer = io.BytesIO()
        np.savez_compressed(buffer, kind=kind, **arrays)
        self._stream.write(_LENGTH.pack(len(buffer.getvalue())) + buffer.getvalue())
        self._stream.flush()
        os.fsync(self._stream.fileno())


def sampled(time_s: FloatArray, fps: float | None) -> BoolArray:
    """The first frame of each 1/fps interval, as a video is sampled."""
    return np.diff(np.floor((time_s + 1e-6) * fps) if fps else time_s, prepend=-np.inf) > 0


def read_session(request: Request) -> Measurements:
    folder = Path(request.path)
    facts = SessionFacts.load(folder)
    info = _info(folder, facts)
    info.check_channel(request.channel)
    chunks, utterances, places, notes = _read_parts(folder / SESSION_MEASUREMENTS)
    chunks = chunks if request.face else []
    frame_time_s = np.concatenate([np.empty(0), *(chunk.frame_time_s for chunk in chunks)])
    notes += facts.notes(frame_time_s)
    frame_time_s = frame_time_s[sampled(frame_time_s, request.fps)]
    sounds = (Sound(Microphone(info), VoiceMeasures.concatenate(utterances)),) if request.voice and facts.heard else ()
    content_hash, participant = file_digest(folder / SESSION_MEASUREMENTS), _participant(chunks, places)
    return Measurements(info, content_hash, frame_time_s, tuple(chunks), sounds, 0.0, tuple(notes), participant)


def _participant(chunks: Sequence[FaceChunk], places: FloatArray) -> FacePlace | None:
    """Where they were half-way through. The first releases stored no places, and followed the largest face."""
    if not len(places):
        rows = np.vstack([places, *(np.column_stack([chunk.time_s, chunk.box]) for chunk in chunks)])
        widest_first = rows[np.argsort(rows[:, 1] - rows[:, 3])]
        places = widest_first[np.unique(widest_first[:, 0], return_index=True)[1]]
    if not (len(places) and chunks):
        return None
    time_s, left, top, right, bottom = places[len(places) // 2].tolist()
    return FacePlace((left + right) / 2, (top + bottom) / 2, time_s)


def _info(folder: Path, facts: SessionFacts) -> MediaInfo:
    """Its path is the stored recording's where there is one, and else the folder's."""
    if facts.duration_s <= 0:
        raise InputError(f"{folder}: the session received no picture and no sound")
    if (folder / RECORDING).is_file():
        from semo_av.media.probe import probe

        return replace(probe(folder / RECORDING), duration_s=facts.duration_s, missing_s=0.0)
    kind: Any = "video" if facts.frames else "audio"
    fps = facts.frames / facts.duration_s
    return MediaInfo(folder, kind, facts.duration_s, facts.width, facts.height, fps, channels=int(facts.heard))


def _read_parts(path: Path) -> tuple[list[FaceChunk], list[VoiceMeasures], FloatArray, list[str]]:
    parts: dict[str, list[Any]] = {FACE: [], VOICE: []}
    header, notes, stored, places = None, [], {}, [np.empty((0, 5))]
    try:
        records = _records(path)
        header = next(records)
        # Format 1 states no versions, and has the first of each.
        stored = {
            name: (header[name].tolist(), int(header.get(f"{name}_version", 1))) for name in _KEPT if name in header
        }
        for record in records:
            kind = record.pop("kind").item()
            if kind == _PARTICIPANT:
                places.append(record["places"].reshape(-1, 5))
                continue
            if "likeness" in record:  # Its name in format 1.
                record["signature"] = record.pop("likeness")
            for key in record:
                if (name := key.rpartition(".")[2]) in stored:
                    record[key] = _KEPT[name].rearranged(record[key], *stored[name])
            parts[kind].append(from_arrays(FaceChunk if kind == FACE else VoiceMeasures, record))
    except _DAMAGE as error:
        if header is None:
            raise InputError(f"{path}: not the measurements of a session") from error
        notes.append("The session's measurements are damaged, and were read only as far as the damage.")
    if any(version != _KEPT[name].version for name, (_, version) in stored.items()):
        notes.append("Another release measured this session, so its values may differ a little from this one's.")
    return parts[FACE], parts[VOICE], np.vstack(places), notes


def _records(path: Path) -> Iterator[dict[str, Any]]:
    with path.open("rb") as stream:
        while len(prefix := stream.read(_LENGTH.size)) == _LENGTH.size:
            with np.load(io.BytesIO(stream.read(*_LENGTH.unpack(prefix))), allow_pickle=False) as archive:
                yield dict(archive)
