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
from semo_av.measuring.chunks import ChunkPlan, Span, make_plan
from semo_av.measuring.extractors import EXTRACTORS, Chunk
from semo_av.media import info as media_info
from semo_av.media.info import Damage, MediaInfo

Task = dict[str, Any]
PLAN = "plan"


def plan_task(path: Path) -> Task:
    return {"kind": PLAN, "path": str(path), "version": _version(PLAN)}


def chunk_task(kind: str, info: MediaInfo, span_s: Span, settings: dict[str, Any]) -> Task:
    details = {"info": _without_path(info), "span_s": span_s, "settings": settings}
    return {"kind": kind, "path": str(info.path), "version": _version(kind), **details}


def entry_name(task: Task) -> str:
    """A name for all that decides a task's result, apart from the file's content."""
    deciding = json.dumps({**task, "path": None, "info": None}, sort_keys=True)
    return f"{task['kind']}-{hashlib.sha256(deciding.encode()).hexdigest()[:24]}.npz"


def perform(task: Task, on_progress: Callable[[], None]) -> bytes:
    path, kind = Path(task["path"]), task["kind"]
    if task["version"] != _version(kind):
        raise SemoError(f"{path}: a worker runs another version of semo-av; install the same one everywhere")
    if kind == PLAN:
        from semo_av.media.probe import probe

        plan = make_plan(probe(path))
        return _pack(info=json.dumps(_without_path(plan.info)), face_starts_s=plan.face_starts_s)
    span_s = (task["span_s"][0], task["span_s"][1])
    chunk = Chunk(_with_path(task["info"], path), span_s, Damage(*span_s), on_progress)
    result = EXTRACTORS[kind].measure(chunk, **task["settings"])
    return _pack(lost_s=chunk.damage.lost_s, **{field.name: getattr(result, field.name) for field in fields(result)})


def read_plan(packed: bytes, path: Path) -> ChunkPlan:
    arrays = _unpack(packed)
    return ChunkPlan(_with_path(json.loads(arrays["info"].item()), path), tuple(arrays["face_starts_s"].tolist()))


def read_chunk(packed: bytes, kind: str) -> tuple[Any, float]:
    """An extractor's result, and the time in its chunk that would not decode."""
    arrays = _unpack(packed)
    lost_s = float(arrays.pop("lost_s"))
    return EXTRACTORS[kind].result(**arrays), lost_s


def _version(kind: str) -> list[Any]:
    if kind == PLAN:
        return [media_info.VERSION, *(field.name for field in fields(MediaInfo))]
    return EXTRACTORS[kind].version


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
