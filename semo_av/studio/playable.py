"""Copies of recordings that a browser would play out of step, without their sound, or not at all."""

import hashlib
import math
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import av
from pydantic import BaseModel, Field
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from semo_av.batch.gathering import Progress
from semo_av.errors import InputError, UsageError
from semo_av.media.container import main_stream, open_media
from semo_av.media.info import MediaInfo
from semo_av.media.probe import probe
from semo_av.media.writing import writing_excerpt
from semo_av.studio.media import recording_path
from semo_av.studio.routing import job
from semo_av.studio.workspace import Workspace

MOST_COPIED_BYTES = 4_000_000_000
"""Past this, the older copies make room."""
_PLAYED = {
    ".mp4": ("h264", "aac", "mp3"),
    ".mov": ("h264", "aac"),
    ".m4a": ("aac",),
    ".webm": ("vp8", "vp9", "opus", "vorbis"),
    ".wav": ("pcm_s16le",),
    ".mp3": ("mp3",),
    ".flac": ("flac",),
    ".ogg": ("opus", "vorbis"),
    ".opus": ("opus",),
}
_IN_STEP_S = 0.05
_LONGEST_SIDE_PX = 640
_MOST_FPS = 30


class PlayForm(BaseModel):
    path: str
    start_s: float = Field(0, ge=0)
    end_s: float | None = Field(None, gt=0)
    channel: int | None = None
    audio_track: int | None = Field(None, ge=1)
    refused: bool = False
    """Whether the browser has failed to play what it was given before."""


def prepare(workspace: Workspace, form: PlayForm, progress: Progress) -> dict[str, Any]:
    """The name of a copy, if one is needed, and the time in the recording at which it starts."""
    info = probe(recording_path(workspace, form.path), form.audio_track)
    if not (form.refused or form.channel) and _plays_as_it_is(info):
        return {"copy": None, "offset_s": 0}
    stat = info.path.stat()
    name = hashlib.sha256(repr((info.path, stat.st_size, stat.st_mtime_ns, form)).encode()).hexdigest()
    if not (copy := _copy_path(name)).exists():
        _make_room()
        try:
            _write_copy(copy, info, form, progress, may_reuse=not form.refused)
        except (av.FFmpegError, TypeError):  # The stored pictures have no times, or times that MP4 does not take.
            _write_copy(copy, info, form, progress, may_reuse=False)
    return {"copy": name, "offset_s": form.start_s}


def send_copy(request: Request) -> Response:
    name = request.path_params["name"]
    if not (name.isalnum() and _copy_path(name).is_file()):
        raise UsageError("that copy is gone; reload the page")
    return FileResponse(_copy_path(name))


def _plays_as_it_is(info: MediaInfo) -> bool:
    with open_media(info.path) as container:
        codecs = {
            stream.codec_context and stream.codec_context.codec.canonical_name for stream in container.streams.audio
        }
        if info.width:
            codecs.add(main_stream(container, "video").codec_context.codec.canonical_name)
        is_plain = len(container.streams.audio) <= 1 and codecs <= set(_PLAYED.get(info.path.suffix.lower(), ()))
    return is_plain and abs(info.origin_s) < _IN_STEP_S


def _write_copy(copy: Path, info: MediaInfo, form: PlayForm, progress: Progress, *, may_reuse: bool) -> None:
    end_s = min(form.end_s or math.inf, info.duration_s)
    if end_s <= form.start_s:
        raise InputError(f"{info.path.name}: the recording ends before {form.start_s:g} s")
    is_whole = form.start_s == 0 and end_s == info.duration_s
    scale = min(1, _LONGEST_SIDE_PX / max(info.width, info.height, 1))
    size = 2 * math.ceil(info.width * scale / 2), 2 * math.ceil(info.height * scale / 2)
    with writing_excerpt(copy, info, form.start_s, end_s) as excerpt:
        if not info.width:
            pictures = []
        elif may_reuse and is_whole and info.skippable and info.turn == (1, 0, 0, 1):
            pictures = [excerpt.stored_pictures()]
        else:
            fps = _MOST_FPS if info.fps > _MOST_FPS + 1 else None
            pictures = [excerpt.pictures(size, lambda frame: frame.rgb(None, size), "ultrafast", fps)]
        excerpt.store(*pictures, excerpt.sound(form.channel), progress=progress)


@cache
def _copies() -> tempfile.TemporaryDirectory[str]:
    """Only this user can read it, and it goes when the studio closes."""
    return tempfile.TemporaryDirectory(prefix="semo-av-studio-", ignore_cleanup_errors=True)


def _copy_path(name: str) -> Path:
    return Path(_copies().name) / f"{name}.mp4"


def _make_room() -> None:
    kept_bytes = 0
    with suppress(OSError):  # A copy that is being played cannot be removed on Windows.
        for copy in sorted(Path(_copies().name).glob("*.mp4"), key=lambda path: -path.stat().st_mtime):
            if (kept_bytes := kept_bytes + copy.stat().st_size) > MOST_COPIED_BYTES:
                copy.unlink()


routes = [job("/playable", PlayForm, prepare), Route("/copies/{name}", send_copy)]
