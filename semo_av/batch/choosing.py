"""Which of a recording's people a trial means, and who gets its name."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path

from semo_av.analysis.case import Case, Failure
from semo_av.errors import InputError
from semo_av.formats.face_at import places_cell
from semo_av.formats.manifest import Trial, person_key
from semo_av.people.attribution import seen_together
from semo_av.people.cast import Cast, Member, joined
from semo_av.people.numbering import candidates, describe, rivals
from semo_av.people.person import Person
from semo_av.people.places import place_of, track_at

_MOST_LISTED = 12


def members_of(trial: Trial, cast: Cast) -> tuple[list[Member], list[str]]:
    """Everyone, or the one person whom the trial chooses; and what the user should know of that choice."""
    tracks, notes = _chosen_faces(trial, cast)
    speakers = _chosen_voices(trial, cast)
    if not (tracks or speakers):
        return list(cast.members), notes
    seen = [one for number in tracks for one in cast.members if number in one.tracks]
    heard = [one for number in speakers for one in cast.members if number in one.speakers]
    if tracks and speakers:  # The user has said which go together, whatever the lips suggested.
        seen = [Member((number,), cast.faces[number]) for number in tracks]
        heard = [replace(one, tracks=(), face=None) for one in heard]
    members = list(dict.fromkeys(seen + heard))
    faces = [number for one in members for number in one.tracks]
    for one, other in combinations(faces, 2):
        if seen_together(cast.faces[one], cast.faces[other]):
            raise InputError(f"{trial.path}: faces {one} and {other} are seen together, so they are not one person")
    if len({one.sound.microphone for one in members if one.sound}) > 1:
        raise InputError(f"{trial.path}: voices on different microphones cannot be joined")
    return [joined(members)], notes


def _chosen_faces(trial: Trial, cast: Cast) -> tuple[list[int], list[str]]:
    if trial.face_at:
        found = [track_at(cast.tracks, place) for place in trial.face_at]
        for place, number in zip(trial.face_at, found, strict=True):
            if number not in cast.faces:
                cause = f"no face is at {places_cell([place])}"
                raise InputError(f"{trial.path}: {cause}; {_listing(cast, list(cast.faces))}")
        return list(dict.fromkeys(filter(None, found))), []
    numbers, notes = [trial.track, *trial.joined] if trial.track else [], []
    for number in numbers:
        possible = [one for one in candidates(cast.tracks, number) if one in cast.faces]
        if possible and possible != [number]:
            cause = f"face track {number} is ambiguous, as release 0.2.0 numbered these faces otherwise"
            raise InputError(f"{trial.path}: {cause}; {_listing(cast, possible)}")
        if number > len(cast.tracks):
            raise InputError(f"{trial.path}: there is no face track {number}; it has {len(cast.tracks)}")
        if not possible:
            raise InputError(f"{trial.path}: face track {number} is left out; {_listing(cast, list(cast.faces))}")
        if others := [one for one in rivals(cast.tracks, number) if one in cast.faces]:
            doubt = (
                f"Face {number} is the one {describe(cast.faces[number])}. At another frame rate, release 0.2.0 may "
                f"have given that number to another; to be sure, {_listing(cast, [number, *others])}."
            )
            if trial.label:  # A label on the wrong face would spoil an evaluation, where nobody reads notes.
                raise InputError(f"{trial.path}: the label's face is ambiguous. {doubt}")
            notes.append(doubt)
    return numbers, notes


def _listing(cast: Cast, numbers: list[int]) -> str:
    faces = {number: cast.faces[number] for number in numbers[:_MOST_LISTED]}
    listed = "; ".join(
        f"'{places_cell([place_of(face.time_s, face.box)])}' is face {number}, {describe(face)}"
        for number, face in faces.items()
    )
    return f"choose with --face-at, or a face_at column: {listed}" if faces else "it has no face to score"


def _chosen_voices(trial: Trial, cast: Cast) -> list[int]:
    if not trial.speaker:
        return []
    numbers, known = [trial.speaker, *trial.joined_speakers], sorted(n for one in cast.members for n in one.speakers)
    if not cast.measured.sounds and cast.measured.info.channels:
        if trial.track or trial.face_at:
            return []
        raise InputError(f"{trial.path}: the sound is not analysed, so a voice cannot say which face is meant")
    if missing := [number for number in numbers if number not in known]:
        there = f"it has {', '.join(map(str, known))}. If there are more, give --speakers" if known else "it has none"
        raise InputError(f"{trial.path}: there is no voice {missing[0]}; {there}")
    return numbers


def the_one_meant(trial: Trial, cast: Cast, present: Sequence[tuple[Member, Person]]) -> Member | None:
    """Who takes the trial's name and its saved baseline, if that is plain."""
    members = [member for member, _ in present]
    if trial.track or trial.face_at or trial.speaker:
        return members[0]
    wanted = _name_key(trial.person)
    if wanted and any(_name_key(one.name) == wanted for one in cast.members):
        return next((one for one in members if _name_key(one.name) == wanted), None)
    if cast.participant and len(cast.faces) > 1:
        return next((one for one in members if cast.participant in one.tracks), None)
    faces = sorted(((len(part.frame_ticks), n) for n, (one, part) in enumerate(present) if one.face), reverse=True)
    if faces:  # One that is on screen at least twice as long as any other.
        return members[faces[0][1]] if len(faces) == 1 or faces[0][0] >= 2 * faces[1][0] else None
    return members[0] if len(members) == 1 else None


def _name_key(name: str) -> str:
    """RTTM has underscores for spaces."""
    return person_key(name.replace("_", " "))


def with_notes_on_people(cases: list[Case], cast: Cast) -> list[Case]:
    """Say where speech went that no face has, and why a name was given to nobody."""
    trial, is_open = cases[0].trial, not any(case.identified for case in cases)
    named, shared = bool(trial.person or isinstance(trial.neutral, Path)), []
    if named and is_open and any(case.track for case in cases):
        shared.append(
            "Of several faces, none is plainly the main one, so each gets a baseline of its own and no name; "
            "say which face is meant with --track, or a face_track column."
        )
    elif named and is_open:
        shared.append(
            "Of several voices, none takes the person's name or baseline; "
            "say which voice is meant with --voice-track, or a voice_track column."
        )
    elif len(cases) > 1 and cast.guessed and not (cast.faces or trial.speakers):
        shared.append(f"{len(cases)} voices were told apart. If that is wrong, give their number with --speakers.")
    return [replace(case, notes=(*case.notes, *shared, *_own_notes(case, cases, cast, named))) for case in cases]


def _own_notes(case: Case, cases: list[Case], cast: Cast, named: bool) -> list[str]:
    voice = case.person.voice
    if case.track and case.off_camera_s >= 0.05 and len(cases) == 1:
        return [f"{case.off_camera_s:.1f} s of speech are not this face's; choose no face to have them scored too."]
    if case.track and named and not case.identified and any(one.identified for one in cases):
        return [f"Face {case.track} is not the main one, so it gets a baseline of its own and no name; see --track."]
    if case.track or not voice or case.voice_name:
        return []
    speech = f"{(voice.end_s - voice.start_s).sum():.1f} s of speech"
    if not cast.guessed and any(member.name for member in cast.members):
        return [f"{speech} lie outside the given turns, and are scored as voice {case.speaker}."]
    if cast.faces and not case.trial.speaker:
        advice = f"If they are a face's, give both --track and --voice-track {case.speaker}."
        return [f"{speech} come from no visible mouth, and are scored as voice {case.speaker}. {advice}"]
    return []


def with_one_face_a_name(items: list[Case | Failure]) -> list[Case | Failure]:
    """Rows of one recording that give the same name to two faces that are seen together all fail."""
    named: dict[tuple[int, str], list[Case]] = {}
    for case in items:
        if isinstance(case, Case) and case.identified and case.trial.person and case.track:
            named.setdefault((case.trial.study, case.trial.person), []).append(case)
    causes = {}
    for (_, name), own in named.items():
        for one, other in combinations(own, 2) if len({case.track for case in own}) > 1 else ():
            faces = one.person.face, other.person.face
            if one.track != other.track and faces[0] and faces[1] and seen_together(faces[0], faces[1]):
                cause = f"faces {one.track} and {other.track} are seen together, so they cannot both be '{name}'"
                causes[id(one)] = causes[id(other)] = f"{one.trial.path}: {cause}"
    return [Failure(item.trial, causes[id(item)]) if id(item) in causes else item for item in items]
