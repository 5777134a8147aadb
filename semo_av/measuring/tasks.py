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
from semo_av.measuring.chunks import Chunk, ChunkPlan, Span, make_plan
from semo_av.measuring.passes import EXTRACTORS, Pass
from semo_av.media import info as media_info
from semo_av.media.info import Damage, MediaInfo

Task = dict[str, Any]
PLAN = "plan"
_EXTRACTED = "extracted."


def plan_task(path: Path) -> Task:
    return {"kind": PLAN, "path": str(path), "version": _version(None)}


def chunk_task(work: Pass, info: MediaInfo, span_s: Span) -> Task:
    settings = vars(work) | {"extractors": {one.name: dict(one.settings) for one in work.extractors}}
    details = {"info": _without_path(info), "span_s": span_s, "pass": settings}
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

        plan = make_plan(probe(path))
        return _pack(info=json.dumps(_without_path(plan.info)), face_starts_s=plan.face_starts_s)
    span_s = (task["span_s"][0], task["span_s"][1])
    chunk = Chunk(_with_path(task["info"], path), span_s, Damage(*span_s), on_progress)
    result = work.measure(chunk)
    return _pack(lost_s=chunk.damage.lost_s, **to_arrays(result))


def read_plan(packed: bytes, path: Path) -> ChunkPlan:
    arrays = _unpack(packed)
    return ChunkPlan(_with_path(json.loads(arrays["info"].item()), path), tuple(arrays["face_starts_s"].tolist()))


def read_chunk(packed: bytes, task: Task) -> tuple[Any, float]:
    """An extractor's result, and the time in its chunk that would not decode."""
    arrays = _unpack(packed)
    lost_s = float(arrays.pop("lost_s"))
    return from_arrays(_pass_of(task).result, arrays), lost_s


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
    shape = [field.name for field in fields(work.result if work else MediaInfo)]
    return [*decoding, *shape, *(work.cache_key() if work else ())]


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
