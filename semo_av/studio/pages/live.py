"""The Live page's socket.

The page sends a `Start`, then frames and sound as binary messages, and `Command`s. It gets the session's events.
"""

import asyncio
import io
import shutil
import struct
import threading
from contextlib import suppress
from typing import Literal

import numpy as np
from PIL import Image
from pydantic import BaseModel
from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from semo_av.analysis.action_units import action_units
from semo_av.errors import InputError, UsageError
from semo_av.fusion import Prior
from semo_av.live.results import load_baseline
from semo_av.live.scoring import Event
from semo_av.live.session import LiveSession, new_session_folder
from semo_av.outputs.palette import emotion_colours
from semo_av.outputs.record import RECORD
from semo_av.rules.loading import SHIPPED
from semo_av.studio.routing import EXPECTED, action, read_form
from semo_av.studio.workspace import Workspace

HEADER = struct.Struct("<IId")
"""The kind, a number, and the time in seconds. A frame's number counts those that the page dropped before it, and
a JPEG picture follows. Sound's number is its rate, and 32-bit floats follow."""
FRAME, SOUND = 1, 2
MAX_FRAME_PIXELS = 4096 * 2304
_SESSIONS = threading.BoundedSemaphore(4)
_MOST_WAITING_EVENTS = 30
_NOT_SCORES = ("type", "time_s", "seen", "others", "calibrating", "name", "topic", "text")


class Start(BaseModel):
    participant: str = ""
    calibration_s: float
    baseline: str | None = None
    rules: str = "default"
    prior: Prior | None = None
    record: bool = False
    blind: bool = False


class Command(BaseModel):
    type: Literal["marker", "microphone", "follow", "stop"]
    name: str = ""
    time_s: float | None = None
    processing: dict[Literal["gain_control", "noise_suppression", "echo_cancellation"], bool | None] = {}


class SavedBaselines(BaseModel):
    baselines: list[str]


def list_owners(workspace: Workspace, form: SavedBaselines) -> dict[str, str]:
    """Whose each is. One that cannot be read says so when a session is started with it."""
    owners = {}
    for name in form.baselines:
        with suppress(*EXPECTED):
            owners[name] = load_baseline(workspace.path(name)).person
    return owners


class _Outbox:
    """Takes events from the session's threads. In blind mode, no score leaves the server."""

    def __init__(self, socket: WebSocket, *, blind: bool) -> None:
        self._socket, self._blind = socket, blind
        self._loop = asyncio.get_running_loop()
        self._events: asyncio.Queue[Event] = asyncio.Queue()

    def put(self, event: Event) -> None:
        if self._blind and event["type"] != "baseline":
            event = {name: value for name, value in event.items() if name in _NOT_SCORES}
        if event.get("landmarks") is not None:
            event = event | {"landmarks": (event["landmarks"] * 10_000).round().astype(int).ravel().tolist()}
        if event["type"] != "face" or self._events.qsize() < _MOST_WAITING_EVENTS:
            with suppress(RuntimeError):  # The server is closing, and the session is still being saved.
                self._loop.call_soon_threadsafe(self._events.put_nowait, event)

    async def deliver(self) -> None:
        with suppress(WebSocketDisconnect, RuntimeError):
            while True:
                await self._socket.send_json(await self._events.get())


async def run_session(socket: WebSocket) -> None:
    await socket.accept()
    with suppress(WebSocketDisconnect):
        if not _SESSIONS.acquire(blocking=False):
            last = {"type": "error", "error": "Too many sessions are running; end one first."}
        else:
            try:
                last = await _hold(socket, socket.app.state.workspace)
            except EXPECTED as error:
                last = {"type": "error", "error": str(error)}
            finally:
                _SESSIONS.release()
        with suppress(RuntimeError):  # The tab was closed.
            await socket.send_json(last)
            await socket.close()


async def _hold(socket: WebSocket, workspace: Workspace) -> Event:
    """However the page goes away, the session is closed and its results are written."""
    start = read_form(Start, (await socket.receive()).get("text") or "")
    outbox = _Outbox(socket, blind=start.blind)
    session = await asyncio.to_thread(_open, workspace, start, outbox)
    delivering = asyncio.create_task(outbox.deliver())
    facts, folder = session.facts, workspace.name(session.folder)
    try:
        setup = {"folder": folder, "calibration_s": session.calibration_s, "baseline": facts.baseline}
        names = {key: unit.name for key, unit in action_units().items()}
        colours = emotion_colours(session.method.emotions)
        await socket.send_json({"type": "start", "colours": colours, "action_units": names} | setup)
        await _receive(socket, session)
    finally:
        facts.ended_s = round(session.now_s, 3)
        outcome = await asyncio.shield(asyncio.to_thread(_close, workspace, session))
        delivering.cancel()
    return {**vars(facts), "type": "end", **outcome}


def _close(workspace: Workspace, session: LiveSession) -> Event:
    analysis = session.close()
    if not session.facts.duration_s:
        shutil.rmtree(session.folder)
        return {"folder": None}
    [recording] = analysis.recordings
    results = next(session.folder.glob(f"*/{RECORD}"), None)
    early = ["The session ended inside its calibration."] if session.facts.duration_s <= session.calibration_s else []
    return {
        "folder": workspace.name(session.folder),
        "results": results and workspace.name(results.parent),
        "scored": not early and any(row["status"][0] == "ok" for row in recording.parts("summary")),
        "notes": early or [*recording.notes, *(failure.message for failure in recording.failures)],
    }


def _open(workspace: Workspace, start: Start, outbox: _Outbox) -> LiveSession:
    return LiveSession(
        new_session_folder(workspace.path("sessions"), start.participant),
        participant=start.participant,
        calibration_s=start.calibration_s,
        baseline=workspace.path(start.baseline) if start.baseline else None,
        rules=start.rules if start.rules in SHIPPED else workspace.path(start.rules),
        prior=start.prior,
        record=start.record,
        on_event=outbox.put,
    )


async def _receive(socket: WebSocket, session: LiveSession) -> None:
    while (message := await socket.receive())["type"] == "websocket.receive":
        if message.get("bytes") is not None:
            _feed(session, message["bytes"])
        elif (command := read_form(Command, message["text"])).type == "marker":
            session.mark(command.name, command.time_s)
        elif command.type == "microphone":
            session.describe_microphone({str(name): state for name, state in command.processing.items()})
        elif command.type == "follow":
            session.choose_participant()
        else:
            return
    session.facts.interrupted = True


def _feed(session: LiveSession, message: bytes) -> None:
    kind, number, time_s = HEADER.unpack_from(message.ljust(HEADER.size, b"\0"))
    payload = message[HEADER.size :]
    if kind == SOUND and not len(payload) % 4:
        session.add_samples(np.frombuffer(payload, "<f4"), number, time_s)
    elif kind == FRAME:
        session.count_dropped(number)
        session.add_frame(_decode(payload), time_s)
    else:
        raise UsageError("the message is neither a frame nor sound")


def _decode(jpeg: bytes) -> np.ndarray:
    try:
        picture = Image.open(io.BytesIO(jpeg), formats=["JPEG"])
        if picture.width * picture.height > MAX_FRAME_PIXELS:
            raise InputError(f"a frame of {picture.width}×{picture.height} is past the limit of a 4K camera")
        return np.asarray(picture.convert("RGB"))
    except (OSError, Image.DecompressionBombError) as error:
        raise InputError(f"a frame is not a JPEG picture that can be read: {error}") from error


routes = [WebSocketRoute("/socket", run_session), action("/owners", SavedBaselines, list_owners)]
