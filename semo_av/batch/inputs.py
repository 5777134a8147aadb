"""From what the user names to a list of trials."""

import math
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeAlias

from semo_av.analysis.case import Failure
from semo_av.batch.earlier_labels import with_places
from semo_av.errors import InputError, UsageError, unknown
from semo_av.formats.face_at import parse_places
from semo_av.formats.manifest import (
    Neutral,
    Trial,
    is_manifest,
    parse_neutral,
    parse_speakers,
    parse_tracks,
    read_manifest,
)
from semo_av.formats.sheets import parse_seconds
from semo_av.measuring.session import SessionFacts
from semo_av.media.discovery import find_recordings, is_session

PathName: TypeAlias = str | os.PathLike[str]


@dataclass(frozen=True)
class Scope:
    """Which part of the inputs counts. A manifest's own cells come before these."""

    neutral: PathName | tuple[float, float] | None = None
    start: float | str | None = None
    end: float | str | None = None
    track: int | str | None = None
    channel: int | None = None
    segments: PathName | None = None
    tier: str | None = None
    person: str | None = None
    root: PathName | None = None
    transcript: PathName | None = None
    face_at: str | None = None
    voice_track: int | str | None = None
    speakers: int | PathName | None = None
    audio_track: int | None = None


def collect_trials(inputs: Iterable[PathName], scope: Scope) -> list[Trial | Failure]:
    """Each file, sequence and manifest row, numbered in order. An input that cannot be listed is a failure."""
    defaults = _defaults(scope)
    found = [
        item
        for number, name in enumerate(inputs)
        for item in _listed(os.fspath(name), Path(scope.root) if scope.root else None, number)
    ]
    if scope.person is not None:
        people = {trial.person for trial, _ in found} - {""}
        if scope.person not in people:
            advice = "People are named in a manifest; a face is chosen by its track."
            raise UsageError(f"{unknown('person', scope.person, people)} {advice}")
        found = [(trial, error) for trial, error in found if error or trial.person == scope.person]
    if scope.transcript and len({trial.path for trial, _ in found}) > 1:
        raise UsageError(
            "a transcript is of one recording; for several, name each one's in a manifest's transcript column"
        )
    items: list[Trial | Failure] = []
    for row, (listed, error) in enumerate(found, 1):
        trial = replace(with_session(_with_defaults(listed, defaults)), row=row)
        items.append(Failure(trial, error) if error else trial)
    return items


def _listed(name: str, root: Path | None, study: int) -> Iterator[tuple[Trial, str]]:
    path = Path(name)
    try:
        if is_manifest(path):
            trials = [replace(trial, study=study) for trial in with_places(read_manifest(path, root), path)]
        else:
            notes: list[str] = []
            found = find_recordings(path, notes.append)
            trials = [Trial(one, name if one == path else str(one), study=study, notes=tuple(notes)) for one in found]
    except InputError as error:
        yield Trial(path, name, study=study), str(error)
    else:
        yield from ((trial, "") for trial in trials)


def _defaults(scope: Scope) -> Trial:
    numbers = {"track": scope.track, "voice": scope.voice_track, "channel": scope.channel}
    for name, number in (numbers | {"sound track": scope.audio_track}).items():
        if number is not None and re.fullmatch(r"0+|-\d+", str(number)):
            raise UsageError(f"{name}s are numbered from 1, so {number} is not one")
    neutral: Neutral | None
    try:
        track, *joined = (None,) if scope.track is None else parse_tracks(str(scope.track), "track")
        speaker, *voices = (None,) if scope.voice_track is None else parse_tracks(str(scope.voice_track), "voice track")
        speakers = None if scope.speakers is None else parse_speakers(str(scope.speakers))
        face_at = parse_places(scope.face_at or "")
        given = scope.neutral
        if isinstance(given, os.PathLike):
            neutral = Path(given)
        else:
            neutral = parse_neutral(given if isinstance(given, str) else "{}-{}".format(*given)) if given else None
        start_s = parse_seconds(str(scope.start or 0))
        end_s = math.inf if scope.end is None else parse_seconds(str(scope.end))
    except ValueError as error:
        raise UsageError(str(error)) from error
    if end_s <= start_s:
        raise UsageError(f"the end ({scope.end}) must come after the start ({scope.start or 0})")
    if isinstance(neutral, Path) and not neutral.exists():
        raise UsageError(f"{neutral}: no such file; neutral is 'first', 'none', a range such as 0-5, or a file")
    if isinstance(speakers, Path) and not speakers.is_file():
        raise UsageError(f"{speakers}: no such file; speakers is a number, or an RTTM or WebVTT file")
    return Trial(
        Path(),
        "",
        start_s=start_s,
        end_s=end_s,
        neutral=neutral,
        track=track,
        joined=tuple(joined),
        face_at=face_at,
        speaker=speaker,
        joined_speakers=tuple(voices),
        speakers=speakers,
        audio_track=scope.audio_track,
        channel=scope.channel,
        segments=Path(scope.segments) if scope.segments else None,
        tier=scope.tier,
        transcript=Path(scope.transcript) if scope.transcript else "",
    )


def with_session(trial: Trial) -> Trial:
    """A live session knows its participant and what was neutral, unless the user says otherwise."""
    if not is_session(trial.path):
        return trial
    try:
        facts = SessionFacts.load(trial.path)
        neutral = trial.neutral or parse_neutral(facts.neutral, trial.path)
    except (InputError, ValueError):
        return trial  # Measuring reports the damage, as this trial's failure.
    return replace(trial, person=trial.person or facts.participant, neutral=neutral)


def _with_defaults(trial: Trial, defaults: Trial) -> Trial:
    ranged = trial.start_s > 0 or trial.end_s < math.inf
    names = ["neutral", "channel", "audio_track", "speakers", "segments", "tier", "transcript"]
    if not (trial.track or trial.face_at or trial.speaker):
        names += ["track", "joined", "face_at", "speaker", "joined_speakers"]
    trial = replace(trial, **{name: getattr(trial, name) or getattr(defaults, name) for name in names})
    return trial if ranged else replace(trial, start_s=defaults.start_s, end_s=defaults.end_s)
