"""Who is in a recording: its faces, its voices, and which belong together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from semo_av.arrays import FloatArray, IntArray
from semo_av.errors import InputError
from semo_av.face.track import FaceTrack
from semo_av.formats.rttm import Turn
from semo_av.measuring.measurements import Measurements, Sound
from semo_av.measuring.microphones import Microphone
from semo_av.people.attribution import match_faces, owners_of
from semo_av.people.cutting import only, together
from semo_av.people.faces import link
from semo_av.people.numbering import left_out_notes
from semo_av.people.places import track_at
from semo_av.people.portraits import refuse_portraits
from semo_av.people.speaking import by_turns, by_voiceprints, without_leaks
from semo_av.people.speech import OFF_CAMERA, read_lips
from semo_av.people.voices import MOST_VOICES


@dataclass(frozen=True, eq=False)
class Member:
    """One person over the whole recording. Faces and voices are numbered from 1."""

    tracks: tuple[int, ...] = ()
    face: FaceTrack | None = None
    speakers: tuple[int, ...] = ()
    sound: Sound | None = None
    """Their own utterances."""
    name: str = ""
    turns_s: FloatArray | None = None
    """Shape (turns, 2). The name and the turns are from the user's file."""

    @property
    def track(self) -> int | None:
        return self.tracks[0] if self.tracks else None

    @property
    def spans_s(self) -> FloatArray:
        """When they speak."""
        if self.turns_s is not None:
            return self.turns_s
        return np.c_[self.sound.voice.start_s, self.sound.voice.end_s] if self.sound else np.empty((0, 2))


@dataclass(frozen=True)
class Cast:
    measured: Measurements
    tracks: tuple[FaceTrack, ...]
    """Every face in the order that numbers them, those that are left out included."""
    faces: dict[int, FaceTrack]
    """Those that are scored, by number."""
    members: tuple[Member, ...] = ()
    """Those with a face first."""
    participant: int | None = None
    """The number of a session's own face."""
    guessed: bool = False
    """Whether the voices were told apart by ear."""
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, measured: Measurements, speakers: int | Sequence[Turn] | None = None) -> Self:
        """``speakers`` is how many voices there are, or who speaks when."""
        refuse_portraits(measured.info, measured.faces)
        return cls.among(replace(measured, faces=()), link(measured.faces), speakers)

    @classmethod
    def among(
        cls, measured: Measurements, tracks: Sequence[FaceTrack], speakers: int | Sequence[Turn] | None = None
    ) -> Self:
        """From faces that are linked already."""
        if isinstance(speakers, int) and speakers > MOST_VOICES:
            raise InputError(f"{measured.info.path}: at most {MOST_VOICES} voices can be told apart, not {speakers}")
        # A session holds every frame, however few are asked for.
        sampled = (np.isin(track.time_s, measured.frame_time_s) for track in tracks)
        faces = {
            number: track if rows.all() else track.select(rows)
            for number, (track, rows) in enumerate(zip(tracks, sampled, strict=True), 1)
            if rows.any() and not track.is_picture
        }
        participant = measured.participant and track_at(tracks, measured.participant)
        guessed = len(measured.sounds) == 1 and not isinstance(speakers, Sequence)
        cast = cls(measured, tuple(tracks), faces, (), participant if participant in faces else None, guessed)
        if not measured.sounds:
            heard = []
        elif isinstance(speakers, Sequence) and len(measured.sounds) == 1:
            heard = cast._with_faces(list(_named_voices(measured.sounds[0], speakers)))
        elif guessed:
            heard = cast._by_ear(speakers if isinstance(speakers, int) else None)
        else:
            counted = isinstance(speakers, int) and speakers <= len(measured.sounds)
            heard = cast._with_faces(list(_voices_by_microphone(measured.sounds, counted=counted)))
        silent = [Member((n,), face) for n, face in faces.items() if not any(n in one.tracks for one in heard)]
        members = sorted(heard + silent, key=lambda one: (not one.tracks, one.tracks, one.speakers))
        notes = [*left_out_notes(tracks), *_sound_notes(measured, speakers, len(heard))]
        return replace(cast, members=tuple(members), notes=tuple(notes))

    def off_camera_s(self, start_s: float, end_s: float, beside: Member) -> float:
        """The speech in a span that belongs to no face, and that the user has not given to this one."""
        unseen = [one.sound.voice for one in self.members if one.sound and not one.tracks and not _shares(one, beside)]
        return float(sum(np.diff(np.c_[one.start_s, one.end_s].clip(start_s, end_s)).sum() for one in unseen))

    def _by_ear(self, count: int | None) -> list[Member]:
        sound, voices = by_voiceprints(self.measured.sounds[0], count)
        numbers, owner = list(self.faces), np.full(len(voices), OFF_CAMERA)
        if numbers and len(voices):
            lips = read_lips(list(self.faces.values()), sound.voice, self.measured.frame_time_s)
            participant = numbers.index(self.participant) if self.participant else None
            counted = bool(count) and voices.max() + 1 == count
            owner = owners_of(sound, voices, lips, counted=counted, participant=participant)
        # Below zero, each voice that no face has is someone too.
        owner = np.where(owner == OFF_CAMERA, -1 - voices, owner)
        members = []
        for who, speaker in _numbered(owner, voices, sound.voice.end_s - sound.voice.start_s).items():
            member = Member(speakers=(speaker,), sound=only(sound, owner == who))
            members.append(
                member if who < 0 else replace(member, tracks=(numbers[who],), face=self.faces[numbers[who]])
            )
        return members

    def _with_faces(self, voices: list[Member]) -> list[Member]:
        """For voices that are certain, which the lips only match to faces."""
        numbers, tracks = list(self.faces), list(self.faces.values())
        claimed_s, watched_s = np.zeros((2, len(voices), len(tracks)))
        for row, voice in enumerate(member.sound.voice for member in voices if member.sound):
            lips, length_s = read_lips(tracks, voice, self.measured.frame_time_s), voice.end_s - voice.start_s
            claimed = lips.claim[:, None] == np.arange(len(tracks))
            claimed_s[row], watched_s[row] = length_s @ claimed, length_s @ (claimed | (lips.seen & ~lips.frozen))
        matched = match_faces(tracks, claimed_s, watched_s)
        return [
            joined([member, *(Member((numbers[n],), tracks[n]) for n in sorted(matched.get(row, ())))])
            for row, member in enumerate(voices)
        ]


def joined(members: Sequence[Member]) -> Member:
    """Faces and voices that are one person. The first one's numbers come first."""
    faces, sounds = [one.face for one in members if one.face], [one.sound for one in members if one.sound]
    named = [one for one in members if one.turns_s is not None]
    turns_s = np.vstack([one.spans_s for one in members])
    return Member(
        tuple(number for one in members for number in one.tracks),
        _one_face(faces) if faces[1:] else next(iter(faces), None),
        tuple(number for one in members for number in one.speakers),
        together(sounds) if sounds[1:] else next(iter(sounds), None),
        named[0].name if named else "",
        turns_s[np.argsort(turns_s[:, 0])] if named else None,
    )


def _one_face(faces: Sequence[FaceTrack]) -> FaceTrack:
    """Where two have the same frame, the first's counts."""
    time_s, rows = np.unique(np.concatenate([face.time_s for face in faces]), return_index=True)
    return FaceTrack(
        time_s,
        np.concatenate([face.box for face in faces])[rows],
        np.concatenate([face.measures for face in faces])[rows],
        dict(sorted(item for face in faces for item in face.snapshots.items())),
        {name: np.concatenate([face.extracted[name] for face in faces])[rows] for name in faces[0].extracted},
    )


def _shares(one: Member, other: Member) -> bool:
    return bool(set(one.speakers) & set(other.speakers))


def _numbered(owner: IntArray, voices: IntArray, length_s: FloatArray) -> dict[int, int]:
    """A voice keeps the number that it has by ear alone. Someone whom only the picture tells apart gets a free one."""
    people, numbers = list(dict.fromkeys(owner.tolist())), dict[int, int]()
    for voice in np.unique(voices).tolist():
        numbers.setdefault(max(people, key=lambda who: length_s @ ((owner == who) & (voices == voice))), voice + 1)
    free = (number for number in range(1, len(people) + 1) if number not in numbers.values())
    return numbers | {who: next(free) for who in people if who not in numbers}


def _named_voices(sound: Sound, turns: Sequence[Turn]) -> Iterator[Member]:
    names = list(dict.fromkeys(turn.name for turn in turns))
    sound, voices = by_turns(sound, turns, names)
    for place, name in enumerate(names):
        turns_s = np.array([turn[:2] for turn in turns if turn.name == name])
        yield Member(speakers=(place + 1,), sound=only(sound, voices == place), name=name, turns_s=turns_s)
    if (unlisted := voices == len(names)).any():
        yield Member(speakers=(len(names) + 1,), sound=only(sound, unlisted))


def _voices_by_microphone(sounds: Sequence[Sound], *, counted: bool) -> Iterator[Member]:
    """Each microphone's main voice has its number. A call's far end, say, may hold further voices."""
    further = len(sounds)
    for number, heard in enumerate(without_leaks(sounds), 1):
        sound, voices = by_voiceprints(heard, 1 if counted else None)
        main = np.bincount(voices, sound.voice.end_s - sound.voice.start_s, 1).argmax()
        for voice in np.unique(voices):
            further += voice != main
            yield Member(speakers=(number if voice == main else int(further),), sound=only(sound, voices == voice))


def _sound_notes(measured: Measurements, speakers: int | Sequence[Turn] | None, found: int) -> Iterator[str]:
    microphones, info = [sound.microphone for sound in measured.sounds], measured.info
    if len(microphones) > 1:
        listed = ", ".join(f"voice {number} on {_place(one)}" for number, one in enumerate(microphones, 1))
        yield f"People have microphones of their own: {listed}."
        if isinstance(speakers, Sequence):
            yield "The given turns were not used, since no sound track holds all the speech; see --audio-track."
    elif microphones and info.audio_tracks > 1:
        yield f"Of the file's {info.audio_tracks} sound tracks, number {info.audio_track} was used; see --audio-track."
    if isinstance(speakers, int) and 0 < found < speakers:
        yield f"There are said to be {speakers} speakers, but only {found} could be told apart."
    if isinstance(speakers, Sequence) and (late := sum(turn.start_s >= info.duration_s for turn in speakers)):
        yield f"{late} of the {len(speakers)} given turns start after the recording ends; are they of this recording?"


def _place(microphone: Microphone) -> str:
    track, channel = f"sound track {microphone.info.audio_track}", f"channel {microphone.channel}"
    if microphone.channel is None:
        return track
    return f"{channel} of {track}" if microphone.info.audio_tracks > 1 else channel
