"""Recordings to and from the browser."""

import io
import math
import shutil
from pathlib import Path

from PIL import Image
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route

from semo_av.errors import InputError, UsageError
from semo_av.formats.storage import whole_file
from semo_av.media.discovery import MEDIA_SUFFIXES, check_readable
from semo_av.media.probe import probe
from semo_av.media.video import read_frames
from semo_av.paths import unused
from semo_av.studio.workspace import Workspace, plain_name

MAX_UPLOAD_BYTES = 4_000_000_000
_SPARE_DISK_BYTES = 200_000_000
_STILL_PX = 720


def _recording(request: Request) -> Path:
    return recording_path(request.app.state.workspace, request.query_params.get("path", ""))


def recording_path(workspace: Workspace, name: str) -> Path:
    path = workspace.path(name)
    if path.is_dir():
        for picture in path.iterdir():
            workspace.path(picture)
    else:
        _check_suffix(path)
    check_readable(path)
    return path


def _check_suffix(path: Path) -> None:
    if path.suffix.lower() not in MEDIA_SUFFIXES:
        raise UsageError(f"{path.name}: not a video, sound or picture file")


def send_file(request: Request) -> Response:
    if (path := _recording(request)).is_dir():
        raise UsageError(f"{path.name}: a sequence is sent a picture at a time")
    return FileResponse(path)


def send_still(request: Request) -> Response:
    """One frame, for recordings that the browser cannot play."""
    info = probe(_recording(request))
    try:
        time_s = float(request.query_params.get("time_s", 0))
    except ValueError:
        time_s = math.nan
    if not 0 <= time_s <= info.duration_s or (frame := next(read_frames(info, time_s), None)) is None:
        raise InputError(f"{info.path.name}: there is no picture at that time")
    scale, buffer = min(1, _STILL_PX / max(info.width, info.height)), io.BytesIO()
    Image.fromarray(frame.rgb(None, (math.ceil(info.width * scale), math.ceil(info.height * scale)))).save(
        buffer, "JPEG"
    )
    return Response(buffer.getvalue(), media_type="image/jpeg")


async def receive_file(request: Request) -> Response:
    """Keep a dropped recording in ``uploads``, under a name that nothing there has."""
    workspace: Workspace = request.app.state.workspace
    wanted = workspace.path("uploads") / plain_name(request.query_params.get("name", ""))
    _check_suffix(wanted)
    size = int(request.headers.get("content-length", -1))
    if not 0 <= size <= MAX_UPLOAD_BYTES:
        limit = f"{MAX_UPLOAD_BYTES / 1e9:g} GB"
        error = f"{wanted.name}: an upload states its size, of up to {limit}; copy the file into the studio's folder"
        return JSONResponse({"error": error}, 413)
    if size > shutil.disk_usage(workspace.root).free - _SPARE_DISK_BYTES:
        raise UsageError(f"{wanted.name}: the disk has too little room for it")
    wanted.parent.mkdir(exist_ok=True)
    path = unused(wanted)
    path.touch(exist_ok=False)
    try:
        with whole_file(path) as partial, partial.open("wb") as stream:
            async for block in request.stream():
                stream.write(block)
    except (ClientDisconnect, OSError) as error:
        path.unlink()
        raise InputError(f"{wanted.name}: the upload broke off ({error!r})") from error
    return JSONResponse({"path": workspace.name(path)})


routes = [Route("/media", send_file), Route("/still", send_still), Route("/upload", receive_file, methods=["POST"])]
