"""Units of work and their results, as the JSON and npz bytes that pass to workers and into the cache."""

import hashlib
import io
import json
from collections.abc import Callable
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import numpy as np

from semo_av.errors import SemoError
from semo_av.extractor import library_version
from semo_av.measuring import microphones
from semo_av.measuring.chunks import Chunk, ChunkPlan, Span, make_plan
from semo_av.measuring.passes import EXTRACTORS, FACE, Pass
from semo_av.media import info as media_info
from semo_av.media.info import Damage, MediaInfo

Task = dict[str, Any]
PLAN = "plan"
_PARTS_VERSION = 2
"""Raise it whenever `voice.parts` gives other utterances."""
_EXTRACTED = "extracted."


def plan_task(path: Path, audio_track: int | None = None) -> Task:
    return {"kind": PLAN, "path": str(path), "version": _version(None), "audio_track": audio_track}


def chunk_task(work: Pass, info: MediaInfo, span_s: Span, *, alone: bool = False) -> Task:
    settings = vars(work) | {"extractors": {one.name: dict(one.settings) for one in work.extractors}}
    details: Task = {"info": _without_path(info), "span_s": span_s, "pass": settings} | (
        {"alone": _PARTS_VERSION} if alone else {}
    )
    if work.name != FACE and info.audio_tracks > 1:
        details["audio_track"] = info.audio_track
    return {"kind": work.name, "path": str(info.path), "version": _version(work), **details}


def entry_name(task: Task) -> str:
    """A name for all that decides a task's result, apart from the file's content."""
    deciding = json.dumps({**task, "path": None, "info": None}, sort_keys=True)
    return f"{task['kind']}-{hashlib.sha256(deciding.encode()).hexdigest()[:24]}.npz"


def perform(task: Task, on_progress: Callable[[], None]) -> bytes:
    path, work = Path(task["path"]), None if task["kind"] == PLAN else _pass_of(task)
    if task["version"] != _version(work):
        raise SemoError(
            f"{path}: a worker runs other versions of semo-av or its libraries; install the same everywhere"
        )
    if work is None:
        from semo_av.media.probe import probe

        plan = make_plan(probe(path, task["audio_track"]), any_track=not task["audio_track"])
        heard = [vars(one) | {"info": _without_path(one.info)} for one in plan.microphones]
        return _pack(plan=json.dumps([_without_path(plan.info), plan.face_starts_s, heard]))
    span_s = (task["span_s"][0], task["span_s"][1])
    chunk = Chunk(_with_path(task["info"], path), span_s, Damage(*span_s), on_progress, "alone" in task)
    arrays = {
        _prefix(name, work) + key: values
        for name, result in work.measure(chunk).items()
        for key, values in to_arrays(result).items()
    }
    return _pack(lost_s=chunk.damage.lost_s, **arrays)


def read_plan(packed: bytes, path: Path) -> ChunkPlan:
    info, face_starts_s, stored = json.loads(_unpack(packed)["plan"].item())
    heard = tuple(microphones.Microphone(**one | {"info": _with_path(one["info"], path)}) for one in stored)
    return ChunkPlan(_with_path(info, path), tuple(face_starts_s), heard)


def read_chunk(packed: bytes, task: Task) -> tuple[dict[str, Any], float]:
    """A pass's results by name, and the time in its chunk that would not decode."""
    arrays, work, results = _unpack(packed), _pass_of(task), {}
    lost_s = float(arrays.pop("lost_s"))
    for name, kind in reversed(work.results.items()):
        keys = [key for key in arrays if key.startswith(_prefix(name, work))]
        results[name] = from_arrays(kind, {key.removeprefix(_prefix(name, work)): arrays.pop(key) for key in keys})
    return results, lost_s


def _prefix(result: str, work: Pass) -> str:
    return "" if result == work.name else f"{result}."


def to_arrays(result: Any) -> dict[str, Any]:
    """A pass's result as plain arrays. Those of further frame extractors go under ``extracted.NAME``."""
    arrays = {field.name: getattr(result, field.name) for field in fields(result)}
    extracted = arrays.pop("extracted", {})
    return arrays | {_EXTRACTED + name: rows for name, rows in extracted.items()}


def from_arrays(kind: type, arrays: dict[str, Any]) -> Any:
    extracted = {key.removeprefix(_EXTRACTED): arrays.pop(key) for key in list(arrays) if key.startswith(_EXTRACTED)}
    return kind(**arrays, **({"extracted": extracted} if extracted else {}))


def _pass_of(task: Task) -> Pass:
    extractors = tuple(EXTRACTORS[name].using(**settings) for name, settings in task["pass"]["extractors"].items())
    return Pass(**task["pass"] | {"extractors": extractors})


def _version(work: Pass | None) -> list[Any]:
    decoding = [media_info.VERSION, library_version("av"), library_version("pillow"), library_version("numpy")]
    shape = [field.name for kind in (work.results.values() if work else [MediaInfo]) for field in fields(kind)]
    return [*decoding, *shape, *(work.cache_key() if work else [microphones.VERSION])]


def _without_path(info: MediaInfo) -> dict[str, Any]:
    return {name: value for name, value in asdict(info).items() if name != "path"}


def _with_path(stored: dict[str, Any], path: Path) -> MediaInfo:
    values: Any = {name: tuple(value) if isinstance(value, list) else value for name, value in stored.items()}
    return MediaInfo(path, **values)


def _pack(**arrays: Any) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, **arrays)
    return buffer.getvalue()


def _unpack(packed: bytes) -> dict[str, Any]:
    with np.load(io.BytesIO(packed), allow_pickle=False) as archive:
        return dict(archive)
