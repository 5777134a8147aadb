"""Cutting one recording's measurements to a trial: whose face, which time, and what counts as neutral."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from semo_av.analysis.case import Case
from semo_av.baseline.calibration import Calibration
from semo_av.batch.words import with_words
from semo_av.errors import InputError
from semo_av.formats.annotations import Annotation, read_annotations
from semo_av.formats.manifest import Trial
from semo_av.fusion import Modality
from semo_av.measuring.measurements import OFF_CAMERA, Measurements
from semo_av.people.person import Person

_END_SLACK_S = 1.0
"""People round a recording's length up."""


def cases_of(trial: Trial, measured: Measurements, modality: Modality, saved: Calibration | None = None) -> list[Case]:
    """A case for each face in the trial, or one if there is none. ``saved`` is the trial's neutral file, read."""
    _check_range(trial, "trial", trial.start_s, measured)
    wholes = _people(trial, measured, modality)
    parts = {track: whole.within(trial.start_s, trial.end_s) for track, whole in wholes.items()}
    present = {track: part for track, part in parts.items() if part.face or part.voice or len(parts) == 1}
    if not present:
        wholes = {None: Person.of(measured, None)}
        present = {None: wholes[None].within(trial.start_s, trial.end_s)}
    chief = chief_track(present)
    own, own_notes = _read_segments(trial, measured)
    cases = []
    for track, part in present.items():
        identified = len(present) == 1 or track == chief
        given, person = _neutral(trial, measured, wholes[track], part, saved if identified else None)
        case = Case(
            trial,
            measured.info,
            person,
            track,
            given,
            identified,
            segments=None if own is None else _segments_within(own, person),
            content_hash=measured.content_hash,
            off_camera_s=_off_camera_s(trial, measured) if track else 0.0,
            missing_s=measured.missing_s,
        )
        cases.append(replace(case, notes=(*measured.notes, *own_notes, *_notes(case, part, modality))))
    return with_words(cases, measured)


def chief_track(people: dict[int | None, Person]) -> int | None:
    """The track that is on screen at least twice as long as any other, if there is one."""
    seen = sorted(((len(part.frame_ticks), track or 0) for track, part in people.items()), reverse=True)
    return (seen[0][1] or None) if len(seen) == 1 or seen[0][0] >= 2 * seen[1][0] else None


def _people(trial: Trial, measured: Measurements, modality: Modality) -> dict[int | None, Person]:
    count = len(measured.tracks)
    if trial.track and trial.track > count:
        raise InputError(f"{trial.path}: there is no face track {trial.track}; it has {count}")
    numbers: Sequence[int] = [trial.track] if trial.track else range(1, count + 1)
    people: dict[int | None, Person] = {number: Person.of(measured, number - 1) for number in numbers}
    if modality == "voice":  # The picture was read only to tell whose speech is whose.
        people = {number: replace(person, face=None) for number, person in people.items()}
    return people or {None: Person.of(measured, None)}


def _check_range(trial: Trial, what: str, start_s: float, measured: Measurements) -> None:
    duration_s = measured.info.duration_s
    if start_s and start_s >= duration_s:
        raise InputError(
            f"{trial.path}: the {what} starts at {start_s:g} s, and the recording ends at {duration_s:.2f} s"
        )


def _neutral(
    trial: Trial, measured: Measurements, whole: Person, part: Person, saved: Calibration | None
) -> tuple[Calibration | None, Person]:
    """The given baseline, and the material that is left to score."""
    neutral = trial.neutral or ("first" if measured.info.kind == "sequence" else "none")
    if isinstance(neutral, tuple):
        _check_range(trial, "neutral range", neutral[0], measured)
        return Calibration.of(whole.within(*neutral), same_recording=True), part.without(*neutral)
    if neutral == "first" and part.face:
        first_s = float(part.face.time_s[0]), float(part.tick_end_s[part.frame_ticks[0]])
        given = Calibration.of(replace(part.within(*first_s), voice=None))
        return given, replace(part.without(*first_s), voice=part.voice)
    return saved, part


def _read_segments(trial: Trial, measured: Measurements) -> tuple[list[Annotation] | None, list[str]]:
    """The user's own segments, and a note if some lie beyond the recording."""
    if trial.segments is None:
        return None, []
    own, duration_s = read_annotations(trial.segments, trial.tier, trial.path), measured.info.duration_s
    late = sum(segment.start_s >= duration_s for segment in own)
    cause = (
        f"{late} of the {len(own)} segments in {trial.segments} start after the recording ends at {duration_s:.2f} s; "
        "are they of this recording, and in seconds?"
    )
    if late == len(own):
        raise InputError(f"{trial.path}: {cause}")
    return own, [cause] if late else []


def _segments_within(own: list[Annotation], person: Person) -> tuple[tuple[float, float, str], ...]:
    cut = ((max(start_s, person.start_s), min(end_s, person.end_s), text) for start_s, end_s, text in own)
    return tuple(segment for segment in cut if segment[1] > segment[0])


def _off_camera_s(trial: Trial, measured: Measurements) -> float:
    if (voice := measured.voice) is None:
        return 0.0
    shared_s = np.minimum(voice.end_s, trial.end_s) - np.maximum(voice.start_s, trial.start_s)
    return float(shared_s[measured.speaker == OFF_CAMERA].clip(0).sum())


def _notes(case: Case, part: Person, modality: Modality) -> list[str]:
    notes = []
    if case.info.duration_s + _END_SLACK_S < case.trial.end_s < math.inf:
        notes.append(f"The trial ends at {case.trial.end_s:g} s, but the recording at {case.info.duration_s:.2f} s.")
    if not case.identified and (case.trial.person or isinstance(case.trial.neutral, Path)):
        notes.append(
            "Of several faces, one that is not plainly the main one gets a baseline of its own; "
            "say which face is meant with --track, or a face_track column."
        )
    if case.given and case.given.face is None and case.given.voice is None:
        notes.append("The neutral range holds neither this face nor its speech, so the baseline is not the given one.")
    if not (case.person.face or case.person.voice):
        notes.append(f"No evidence: {_why_nothing(case, part, modality)}.")
    return notes


def _why_nothing(case: Case, part: Person, modality: Modality) -> str:
    if part.face or part.voice:
        return "all that was found went into the neutral baseline"
    voice = ["no speech was found" if case.info.channels else "there is no sound"] if modality != "face" else []
    face = ["no face was found" if case.info.width else "there is no picture"] if modality != "voice" else []
    return ", and ".join(voice + face)
