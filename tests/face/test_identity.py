from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semo_av.face.catalog import MEASURES
from semo_av.face.track import FaceChunk
from semo_av.people.faces import link

FRAMES = 30


def chunk(number, people, look_of):
    """Three seconds in which each of ``people`` has a seat. Every measure is who they truly are."""
    time_s = (number * FRAMES + np.arange(FRAMES)) / 10
    seat = np.tile(np.arange(len(people)), FRAMES)
    return FaceChunk(
        frame_time_s=time_s,
        time_s=np.repeat(time_s, len(people)),
        tracklet=seat,
        box=np.array([0, 0.2, 0.1, 0.4]) + seat[:, None] * np.array([0.2, 0, 0.2, 0]),
        measures=np.tile(np.array(people, float)[seat, None], len(MEASURES)),
        signature=np.array([[look_of(who)] * 3 for who in people]),
        snapshot_row=np.empty(0, int),
        snapshot=np.empty(0, np.bytes_),
    )


casts = st.lists(st.lists(st.integers(0, 4), unique=True, max_size=4), min_size=1, max_size=8)


@given(casts)
def test_each_person_gets_one_track_with_all_of_their_frames(casts):
    random = np.random.default_rng(0)

    def look_of(who):
        return np.r_[0, 0, 0.5 * np.eye(5)[who] + random.uniform(0, 0.08, 5)]

    tracks = link([chunk(number, people, look_of) for number, people in enumerate(casts)])
    assert [set(track.measures[:, 0]) for track in tracks] == [{who} for who in dict.fromkeys(sum(casts, []))]  # noqa: RUF017
    assert sum(len(track.time_s) for track in tracks) == FRAMES * sum(map(len, casts))


@given(casts)
def test_twins_who_are_seen_at_once_are_never_one_track(casts):
    tracks = link([chunk(number, people, lambda _: np.zeros(7)) for number, people in enumerate(casts)])
    assert all((np.diff(track.time_s) > 0).all() for track in tracks)
    assert len(tracks) >= max(map(len, casts))


def test_twins_keep_their_seats_after_a_break():
    casts = [[0, 1], [], [0, 1], [], [0, 1]]
    tracks = link([chunk(number, people, lambda _: np.zeros(7)) for number, people in enumerate(casts)])
    assert [set(track.measures[:, 0]) for track in tracks] == [{0}, {1}]


@pytest.mark.parametrize(("change", "witnessed", "people"), [(0.53, True, 1), (0.53, False, 2), (0.62, True, 2)])
def test_a_face_that_goes_on_unbroken_excuses_a_small_jump_in_another_but_not_a_stranger(change, witnessed, people):
    chunks = [chunk(0, [0], lambda _: np.zeros(3)), chunk(1, [1], lambda _: np.array([0, 0, change]))]
    witness = chunk(0, [2], lambda _: np.array([0, 0, 5.0]))
    witness = replace(witness, frame_time_s=np.empty(0), time_s=2 * witness.time_s, box=witness.box + 0.5)
    assert len(link(chunks + [witness] * witnessed)) == people + witnessed


@pytest.mark.parametrize(("change", "pictures"), [(0.6, [False]), (0.9, [True, False])])
def test_a_frozen_face_that_jumps_and_runs_on_is_one_person_but_an_avatar_is_not(change, pictures):
    def seen(part, stirred):
        return replace(part, extracted={"sight": np.tile([1, 0, 0, stirred, np.nan], (FRAMES, 1))})

    frozen, running = chunk(0, [0], lambda _: np.zeros(3)), chunk(1, [0], lambda _: np.array([0, 0, change]))
    assert [track.is_picture for track in link([seen(frozen, 0), seen(running, 1)])] == pictures
