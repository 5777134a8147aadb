"""semo-av live"""

import json
import math
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

import typer

from semo_av.cli import options as opt
from semo_av.cli.commands import studio
from semo_av.cli.terminal import warn
from semo_av.errors import UsageError

if TYPE_CHECKING:
    from semo_av.analysis.result import Analysis
    from semo_av.live.session import LiveSession

_HEADLESS = "Without a browser"
_BROWSER_OPTIONS = ("folder", "port", "browser", "finish", "headless")


def _option(*names: str, **settings: Any) -> Any:
    return typer.Option(*names, rich_help_panel=_HEADLESS, **settings)


def command(
    context: typer.Context,
    folder: studio.Folder = Path(),
    port: studio.Port = None,
    browser: studio.Browser = True,
    finish: Annotated[bool, typer.Option("--finish", help="Write the results of a session that was cut off.")] = False,
    headless: Annotated[bool, _option("--headless", help="Read devices or a file, and print JSON lines.")] = False,
    replay: Annotated[Path | None, _option(metavar="FILE", help="Read this recording, at its own pace.")] = None,
    pace: Annotated[bool, _option(help="With --no-pace, replay as fast as it goes, and drop no frame.")] = True,
    output: Annotated[
        Path | None, _option("--output", "-o", metavar="DIR", help="The session's folder; by default in DIR/sessions.")
    ] = None,
    participant: Annotated[str, _option(metavar="NAME", help="Whose session it is.")] = "",
    calibration_s: Annotated[float, _option("--calibration", metavar="SECONDS", help="The neutral start.")] = 5.0,
    neutral: Annotated[Path | None, _option(metavar="FILE.json", help="A saved baseline, for no calibration.")] = None,
    record: Annotated[bool, _option("--record", help="Store picture and sound too.")] = False,
    duration_s: Annotated[float | None, _option("--duration", min=0, metavar="SECONDS", help="Stop then.")] = None,
    camera: Annotated[int, _option(min=0, help="The camera's number.")] = 0,
    microphone: Annotated[str | None, _option(metavar="NAME|N", help="The microphone.")] = None,
    modality: opt.Modality = "both",
    rules: opt.Rules = None,
    model: opt.Model = None,
    prior: opt.Prior = None,
) -> None:
    """Score a person live, from a camera and a microphone: in the studio, or with --headless as JSON lines."""
    if finish or not headless:
        _refuse_headless_options(context)
    if finish:
        from semo_av.live.results import finish_session

        _conclude(finish_session(folder), folder)
    if not headless:
        studio.run(folder, port, page="live", browser=browser)
        return
    from semo_av.live.session import LiveSession, new_session_folder
    from semo_av.live.sources import Devices, Replay

    senses = {"face": modality != "voice", "voice": modality != "face"}
    source = Replay(replay, paced=pace, **senses) if replay else Devices(camera, microphone, warn, **senses)
    with closing(source), _stopping() as stop:
        session = LiveSession(
            output or new_session_folder(folder / "sessions", participant),
            participant=participant,
            calibration_s=calibration_s,
            baseline=neutral,
            rules=rules,
            model=model,
            prior=prior,
            record=record,
            realtime=pace or not replay,
            on_event=lambda event: _print(event, stop),
        )
        with session:
            _print({"type": "start", "folder": str(session.folder), "calibration_s": session.calibration_s}, stop)
            if session.calibration_s and not replay:
                warn(f"For {session.calibration_s:g} s, keep a neutral face and say a sentence in a plain voice.")
            threading.Thread(target=_read_markers, args=(session,), daemon=True).start()
            source.feed(session, stop, math.inf if duration_s is None else duration_s)
        _print({"type": "end", "folder": str(session.folder), **vars(session.facts)}, stop)
    _conclude(session.close(), session.folder)


def _conclude(analysis: "Analysis", folder: Path) -> NoReturn:
    [recording] = analysis.recordings
    for text in [*recording.notes, *(failure.message for failure in recording.failures)]:
        warn(text)
    warn(f"Results are in {folder}")
    raise typer.Exit(1 if recording.failures else 0)


def _refuse_headless_options(context: typer.Context) -> None:
    for option in context.command.params:
        if option.name and option.name not in _BROWSER_OPTIONS and context.params[option.name] != option.default:
            raise UsageError(f"{option.opts[0]} goes with --headless; in the studio, the Live page has the settings")


@contextmanager
def _stopping() -> Iterator[threading.Event]:
    """Ctrl-C and a request to terminate end the session in good order."""
    stop = threading.Event()
    before = {number: signal.signal(number, lambda *_: stop.set()) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield stop
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _print(event: dict[str, Any], stop: threading.Event) -> None:
    if event["type"] == "notice" and event["text"]:
        warn(event["text"])
    line = json.dumps({name: value for name, value in event.items() if name != "landmarks"}, allow_nan=False)
    try:
        sys.stdout.write(line + "\n")
        sys.stdout.flush()
    except OSError:  # The reader has gone. Windows calls that an invalid argument, not a broken pipe.
        stop.set()


def _read_markers(session: "LiveSession") -> None:
    """Each line of standard input is a marker."""
    # Unbuffered, because Python cannot exit while a thread waits inside a buffered reader.
    with suppress(OSError, ValueError), os.fdopen(os.dup(sys.stdin.fileno()), "rb", buffering=0) as lines:
        # On Windows, a library that loads while standard input itself is being read can deadlock.
        os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
        for line in filter(bytes.strip, lines):
            try:
                session.mark(line.decode(errors="replace"))
            except UsageError as error:
                warn(str(error))
