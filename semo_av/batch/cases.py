"""Cutting one recording's measurements to a trial: who is in it, which time, and what counts as neutral."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from semo_av.analysis.case import Case
from semo_av.baseline.calibration import Calibration
from semo_av.batch.choosing import members_of, the_one_meant, with_notes_on_people
from semo_av.batch.words import with_words
from semo_av.errors import InputError
from semo_av.formats.annotations import Annotation, read_annotations
from semo_av.formats.manifest import Trial
from semo_av.fusion import Modality
from semo_av.measuring.measurements import Measurements, Sound
from semo_av.people.cast import Cast, Member
from semo_av.people.cutting import cut, together
from semo_av.people.person import Person

_END_SLACK_S = 1.0
"""People round a recording's length up."""
_SLIVER_S = 1.0


def cases_of(trial: Trial, cast: Cast, modality: Modality, saved: Calibration | None = None) -> list[Case]:
    """A case for each person in the trial, or one if there is nobody. ``saved`` is the trial's neutral file, read."""
    measured = cast.measured
    _check_range(trial, "trial", trial.start_s, measured)
    members, choice_notes = members_of(trial, cast)
    present = _present(trial, cast, members)
    meant = the_one_meant(trial, cast, [(one.member, one.part) for one in present])
    own, own_notes = _read_segments(trial, measured)
    notes = (*measured.notes, *cast.notes, *choice_notes, *own_notes)
    cases = []
    for member, whole, part, sound in present:
        if modality == "voice":  # The picture was read only to tell whose speech is whose.
            whole, part = replace(whole, face=None), replace(part, face=None)
        given, person = _neutral(trial, measured, member, whole, part)
        case = Case(
            trial,
            replace(sound.microphone.info, path=measured.info.path) if sound else measured.info,
            person,
            member.track,
            given or (saved if member is meant else None),
            member is meant,
            content_hash=measured.content_hash,
            off_camera_s=cast.off_camera_s(trial.start_s, trial.end_s, member) if member.track else 0.0,
            missing_s=measured.missing_s,
            speakers=member.speakers,
            voice_name=member.name,
            given_turns_s=member.turns_s,
        )
        case = case if own is None else _with_segments(case, own, sound)
        cases.append(replace(case, notes=(*notes, *_notes(case, part, modality))))
    return with_words(with_notes_on_people(cases, cast), cast)


class _Present(NamedTuple):
    member: Member
    whole: Person
    """Their face over the whole recording."""
    part: Person
    """Within the trial."""
    sound: Sound | None
    """Their speech within the trial."""


def _present(trial: Trial, cast: Cast, members: list[Member]) -> list[_Present]:
    """Those who are seen or heard in the trial. A recording's only face has a row even where it is not."""
    edges_s = trial.neutral if isinstance(trial.neutral, tuple) else ()
    sounds = [member.sound and cut(member.sound, edges_s, trial.start_s, trial.end_s) for member in members]
    has_turn = [_has_turn(member, trial) for member in members]
    if len(cast.measured.sounds) == 1 and not cast.faces and (trial.start_s or trial.end_s < math.inf):
        sounds = _without_slivers(sounds, has_turn)
    nobody, present = Person.blank(cast.measured), []
    for member, sound, is_listed in zip(members, sounds, has_turn, strict=True):
        whole = replace(nobody, face=member.face)
        part = whole.saying(sound).within(trial.start_s, trial.end_s)
        if part.face or part.voice or is_listed or len(members) == 1 or (member.face and len(cast.faces) == 1):
            present.append(_Present(member, whole, part, sound))
    return present or [_Present(Member(), nobody, nobody.within(trial.start_s, trial.end_s), None)]


def _has_turn(member: Member, trial: Trial) -> bool:
    """Whether the user's file gives them a whole turn in the trial."""
    turns_s = member.turns_s
    return turns_s is not None and bool(np.any((turns_s[:, 0] >= trial.start_s) & (turns_s[:, 1] <= trial.end_s)))


def _without_slivers(sounds: list[Sound | None], has_turn: list[bool]) -> list[Sound | None]:
    """A trial's start and end count for more than a change of speaker near them, so a scrap is not a person."""
    heard = {n: sound for n, sound in enumerate(sounds) if sound}
    speech_s = {n: np.sum(sound.voice.end_s - sound.voice.start_s) for n, sound in heard.items()}
    main = max(speech_s, key=speech_s.__getitem__, default=0)
    scraps = [n for n in heard if 0 < speech_s[n] < min(_SLIVER_S, speech_s[main] / 2) and not has_turn[n]]
    if not scraps:
        return sounds
    joined = together([heard[n] for n in (main, *scraps)])
    return [joined if n == main else None if n in scraps else sound for n, sound in enumerate(sounds)]


def _check_range(trial: Trial, what: str, start_s: float, measured: Measurements) -> None:
    duration_s = measured.info.duration_s
    if start_s and start_s >= duration_s:
        raise InputError(
            f"{trial.path}: the {what} starts at {start_s:g} s, and the recording ends at {duration_s:.2f} s"
        )


def _neutral(
    trial: Trial, measured: Measurements, member: Member, whole: Person, part: Person
) -> tuple[Calibration | None, Person]:
    """The baseline that the recording itself gives, and what is left to score."""
    neutral = trial.neutral or ("first" if measured.info.kind == "sequence" else "none")
    if isinstance(neutral, tuple):
        _check_range(trial, "neutral range", neutral[0], measured)
        resting = whole.saying(member.sound and cut(member.sound, (), *neutral)).within(*neutral)
        return Calibration.of(resting, same_recording=True), part.without(*neutral)
    if neutral == "first" and part.face:
        first_s = float(part.face.time_s[0]), float(part.tick_end_s[part.frame_ticks[0]])
        given = Calibration.of(replace(part.within(*first_s), voice=None))
        return given, replace(part.without(*first_s), voice=part.voice)
    return None, part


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


def _with_segments(case: Case, own: list[Annotation], sound: Sound | None) -> Case:
    """Segments are measured on their own sound. The baseline and the summary's measures keep whole utterances."""
    person, neutral = case.person, case.trial.neutral
    within = ((max(start_s, person.start_s), min(end_s, person.end_s), text) for start_s, end_s, text in own)
    segments = tuple(segment for segment in within if segment[1] > segment[0])
    if sound is None or (divided := cut(sound, [edge for *edges, _ in segments for edge in edges])) is sound:
        return replace(case, segments=segments)
    segmented = person.saying(divided)
    segmented = segmented.without(*neutral) if isinstance(neutral, tuple) else segmented
    return replace(case, segments=segments, segmented=segmented)


def _notes(case: Case, part: Person, modality: Modality) -> list[str]:
    notes = []
    if case.info.duration_s + _END_SLACK_S < case.trial.end_s < math.inf:
        notes.append(f"The trial ends at {case.trial.end_s:g} s, but the recording at {case.info.duration_s:.2f} s.")
    if case.given and case.given.face is None and case.given.voice is None:
        notes.append("The neutral range holds nothing of this person, so the baseline is not the given one.")
    if not (case.person.face or case.person.voice):
        notes.append(f"No evidence: {_why_nothing(case, part, modality)}.")
    return notes


def _why_nothing(case: Case, part: Person, modality: Modality) -> str:
    if part.face or part.voice:
        return "all that was found went into the neutral baseline"
    if len(case.turns_s):
        return f"no speech of {case.voice_name}'s own was found in their turns"
    voice = ["no speech was found" if case.info.channels else "there is no sound"] if modality != "face" else []
    face = ["no face was found" if case.info.width else "there is no picture"] if modality != "voice" else []
    return ", and ".join(voice + face)
