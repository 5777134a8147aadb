"""Faces and voices together, on made-up lips and voiceprints."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from semo_av.batch.cases import cases_of
from semo_av.batch.choosing import with_one_face_a_name
from semo_av.errors import InputError
from semo_av.formats.face_at import FacePlace
from semo_av.formats.manifest import Trial
from semo_av.formats.rttm import Turn
from semo_av.measuring.measurements import Measurements, Sound
from semo_av.measuring.microphones import Microphone
from semo_av.media.info import MediaInfo
from semo_av.people.cast import Cast
from semo_av.voice.voiceprints import WIDTH, Voiceprints
from tests.support.talkers import SPEECH_S, TURN_S, clock, face, talker, voice_of

PATH = Path("made-up")


def cast_of(turns, tracks, *, printed=True, speakers=None, **more):
    voice, random = voice_of(turns), np.random.default_rng(0)
    start_s = np.add.outer(voice.start_s, np.arange(SPEECH_S)).ravel()
    vectors = random.random((3, WIDTH))[np.repeat(turns, SPEECH_S)] ** 8 + random.normal(0, 0.1, (len(start_s), WIDTH))
    prints = Voiceprints(start_s, start_s + 1, vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
    info = MediaInfo(PATH, "video", len(turns) * TURN_S, 100, 100, 10, 1)
    sound = Sound(Microphone(info), voice, voiceprints=prints if printed else None)
    return Cast.among(Measurements(info, "", clock(turns), (), (sound,), **more), tracks, speakers)


def who_says(cast):
    """For each face, and then each voice without one: its number and its turns."""
    return [(one.track, (one.spans_s[:, 0] // TURN_S).astype(int).tolist()) for one in cast.members]


def cases(cast, **trial):
    return cases_of(Trial(PATH, "made-up", **trial), cast, "both")


def seated(track, left):
    return replace(track, box=np.tile([left, 0.2, left + 0.3, 0.7], (len(track.time_s), 1)))


@pytest.mark.parametrize("printed", [True, False])
def test_an_interviewer_is_a_voice_of_their_own_even_while_the_face_is_away(printed):
    turns = [0, 1, 0, 1, 0, 1]
    cast = cast_of(turns, [talker(0, turns, clock(turns[:4]))], printed=printed)
    assert who_says(cast) == [(1, [0, 2, 4]), (None, [1, 3, 5])]
    seen, heard = cases(cast, person="Ada")
    assert (seen.name, seen.off_camera_s, heard.name, heard.speaker) == ("Ada", 9, "", 2)
    assert "9.0 s of speech come from no visible mouth" in heard.notes[0]


def test_an_interviewer_who_sounds_like_the_face_is_still_not_the_face():
    alike = cast_of([0] * 6, [talker(0, [0, 1] * 3, clock([0] * 6))])
    assert who_says(alike) == [(1, [0, 2, 4]), (None, [1, 3, 5])]


def test_a_raised_voice_out_of_sight_is_still_the_only_face_s():
    turns = [0, 0, 0]
    cast = cast_of(turns, [talker(0, turns, clock(turns[:2])[:-5])], printed=False)
    raised = replace(cast.measured.sounds[0], voice=voice_of(turns, [0, 0, 11]))
    assert who_says(Cast.among(replace(cast.measured, sounds=(raised,)), cast.tracks)) == [(1, [0, 1, 2])]


def test_speech_over_a_frozen_picture_goes_by_the_voice():
    turns = [0] * 8
    track = talker(0, turns, clock(turns))
    track.measures[40:] = track.measures[39]
    assert who_says(cast_of(turns, [track])) == [(1, list(range(8)))]


def test_a_lone_voice_is_a_masked_face_s_but_not_a_listener_s():
    turns = [0, 0]
    assert who_says(cast_of(turns, [face(clock(turns), np.nan)])) == [(1, [0, 1])]
    listener = cast_of(turns, [face(clock(turns), 0)])
    assert who_says(listener) == [(1, []), (None, [0, 1])]
    [told] = cases(listener, track=1, speaker=1)
    assert (len(told.person.voice.start_s), told.off_camera_s) == (2, 0)


def test_a_listener_who_laughs_once_is_not_given_the_speech():
    turns = [0] * 8
    laughing = talker(0, [1, 1, 0, 1, 1, 1, 1, 1], clock(turns))
    assert who_says(cast_of(turns, [laughing])) == [(1, []), (None, list(range(8)))]


def test_named_voices_find_their_faces():
    turns = [1, 0, 2, 1, 0]
    given = [Turn(n * TURN_S, n * TURN_S + SPEECH_S, "ABC"[who]) for n, who in enumerate(turns)]
    cast = cast_of(turns, [talker(who, turns, clock(turns)) for who in (0, 1)], speakers=given)
    assert [(case.track, case.speaker, case.name) for case in cases(cast)] == [(1, 2, "A"), (2, 1, "B"), (None, 3, "C")]


def test_tracks_are_joined_unless_they_are_seen_together():
    turns = [0, 0, 0, 0]
    time_s = clock(turns)
    early, late, beside = (talker(who, turns, part) for who, part in ((0, time_s[:80]), (0, time_s[80:]), (1, time_s)))
    cast = cast_of(turns, [early, late, beside])
    [whole] = cases(cast, track=1, joined=(2,))
    assert (len(whole.person.face.time_s), len(whole.person.voice.start_s)) == (160, 4)
    with pytest.raises(InputError, match="faces 1 and 3 are seen together"):
        cases(cast, track=1, joined=(3,))
    one, two, three = (cases(cast, track=track, person="Ada")[0] for track in (1, 2, 3))
    assert all(item is case for item, case in zip(with_one_face_a_name([one, two]), (one, two), strict=True))
    assert all("cannot both be 'Ada'" in item.message for item in with_one_face_a_name([one, three]))


def test_one_name_goes_to_one_face_at_most():
    turns = [0, 1]
    tracks = [seated(talker(who, turns, clock(turns)), who / 2) for who in (0, 1)]
    assert [case.name for case in cases(cast_of(turns, tracks), person="Ada")] == ["", ""]
    session = cast_of(turns, tracks, participant=FacePlace(0.6, 0.5, 1))
    assert [case.name for case in cases(session, person="Ada")] == ["", "Ada"]


def test_a_number_that_meant_another_face_stops_and_a_place_does_not():
    turns = [0, 1]
    tracks = [replace(seated(talker(n, turns, clock(turns)), n / 2), former_numbers=(2 - n,)) for n in (0, 1)]
    with pytest.raises(InputError, match=r"ambiguous.*'0.15 0.45 4.00' is face 1.*is face 2, on the right"):
        cases(cast_of(turns, tracks), track=1)
    assert cases(cast_of(turns, tracks), track=1, face_at=(FacePlace(0.65, 0.45, 4),))[0].track == 2


def test_a_label_on_a_number_that_another_frame_rate_gave_to_another_face_stops():
    turns = [0, 1]
    cast = cast_of(turns, [seated(talker(n, turns, clock(turns)[3 - n :]), n / 2) for n in (0, 1)])
    assert "At another frame rate" in cases(cast, track=1)[0].notes[0]
    with pytest.raises(InputError, match=r"the label's face is ambiguous.*is face 1.*is face 2"):
        cases(cast, track=1, label="anger")
