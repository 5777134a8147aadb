import cv2
import numpy as np
import pytest

from semo_av.face.catalog import MEASURE_NAMES
from semo_av.face.embedding_extractor import FACE_EMBEDDING
from semo_av.face.track import FaceChunk
from semo_av.face.tracker import Tracker, measure_faces
from semo_av.media.probe import probe
from semo_av.media.video import read_frames
from semo_av.people.faces import link
from semo_av.people.numbering import candidates, describe, rivals
from tests.support.people import frames, person, scene
from tests.support.tracks import tracks_in

WIDE = (600, 220)
BLACK = np.zeros((400, 360, 3), np.uint8)


def frame_numbers(track):
    return np.round(track.time_s * 10).astype(int).tolist()


def test_a_clip_that_opens_black_is_followed_from_its_first_lit_frame():
    [track] = tracks_in([BLACK] * 3 + [person(0)] * 5)
    assert frame_numbers(track) == [3, 4, 5, 6, 7]


def test_the_first_frame_is_as_settled_as_later_ones():
    [track] = tracks_in([person(0)] * 8)
    lengths = [MEASURE_NAMES.index(name) for name in ("mouth_width", "jaw_drop", "inner_brow_height", "eye_opening")]
    assert np.abs(track.measures[0] - track.measures[-1])[lengths].mean() < 0.7


def test_no_face_gives_frames_but_no_track():
    chunk = measure_faces(frames([BLACK, scene((360, 400))]))
    assert chunk.frame_time_s.tolist() == [0, 0.1]
    assert link([chunk, measure_faces([])]) == ()


@pytest.mark.parametrize("jump", [0, 40, 270])
def test_a_grey_sequence_of_rest_and_peak_is_one_track_measured_as_two_stills(jump):
    coloured = [scene((640, 490), (person(0), 0, 40, 1)), scene((640, 490), (person(0, surprise=1), jump, 20, 1.1))]
    pictures = [np.repeat(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)[..., None], 3, axis=2) for picture in coloured]
    [track], [peak] = tracks_in(pictures, stills=True), tracks_in(pictures[1:], stills=True)
    assert len(track.time_s) == 2
    np.testing.assert_allclose(track.measures[1], peak.measures[0], atol=1e-4)


def test_a_gallery_of_nine_small_faces_in_1080p():
    seats = [(130 + 640 * column, 90 + 360 * row) for column in range(3) for row in range(3)]
    tracks = tracks_in([scene((1920, 1080), *((person(0), *seat, 0.41) for seat in seats))] * 2)
    assert [len(track.time_s) for track in tracks] == [2] * 9
    assert all(60 < track.measures[0, MEASURE_NAMES.index("face_width")] <= 80 for track in tracks)


def test_a_small_face_that_enters_late_is_found_within_a_second_and_a_half():
    first = (person(0), 100, 100, 1)
    alone, joined = scene((1920, 1080), first), scene((1920, 1080), first, (person(1), 1500, 800, 0.41))
    _, late = tracks_in([alone] * 6 + [joined] * 20)
    assert 0.6 <= late.time_s[0] <= 2.1


@pytest.mark.parametrize("chunk_frames", [1000, 12, 7])
def test_cuts_between_people_in_one_seat_keep_them_apart(chunk_frames):
    order = np.repeat([0, 1, 0, 2], 12)
    tracks = tracks_in([person(int(number)) for number in order], chunk_frames)
    assert [frame_numbers(track) for track in tracks] == [np.flatnonzero(order == n).tolist() for n in range(3)]


def clip(data, name):
    return [frame.rgb() for frame in read_frames(probe(data / "javanese" / f"{name}_01.mp4"), 0.6, fps=10)]


def test_cuts_between_men_who_look_and_dress_alike_keep_them_apart(data):
    shots = [clip(data, name) for name in ("06-02-01", "09-01-04", "06-01-03", "09-02-01")]
    order = np.repeat([0, 1, 0, 1], [len(shot) for shot in shots])
    tracks = tracks_in([picture for shot in shots for picture in shot])
    assert [set(order[frame_numbers(track)]) for track in tracks] == [{0}, {1}]


@pytest.mark.parametrize("chunk_frames", [1000, 28])
def test_a_slow_dissolve_does_not_join_two_people(data, chunk_frames):
    first, second = (clip(data, name)[:20] for name in ("01-01-01", "04-01-01"))
    dissolve = [cv2.addWeighted(first[-1], 1 - share, second[0], share, 0) for share in np.linspace(0, 1, 15)]
    before, after = tracks_in(first + dissolve + second, chunk_frames)
    assert 2 < before.time_s[-1] < after.time_s[0] < 3.5


def test_two_who_cross_keep_their_identities():
    path = [0] * 5 + list(range(0, 421, 15)) + [420] * 12
    back, front = tracks_in([scene(WIDE, (person(0), x, 10, 0.5), (person(1), 420 - x, 10, 0.5)) for x in path])
    assert back.box[0, 0] < 0.3 < 0.7 < back.box[-1, 0]
    assert front.box[-1, 0] < 0.3 < 0.7 < front.box[0, 0]
    assert len(front.time_s) == len(path)


def test_someone_who_leaves_and_comes_back_to_another_seat_keeps_their_track():
    stays = (person(1), 210, 10, 0.5)
    before, away, after = (scene(WIDE, stays, *[(person(0), x, 10, 0.5) for x in xs]) for xs in ([0], [], [420]))
    returning, staying = tracks_in([before] * 12 + [away] * 25 + [after] * 15, chunk_frames=20)
    assert len(staying.time_s) == 52
    assert returning.box[0, 0] < 0.3 < 0.7 < returning.box[-1, 0]


def test_a_light_that_changes_slowly_does_not_split_a_person_at_a_chunk_s_border():
    surround = (person(1) != person(0)).any(axis=2, keepdims=True)
    pictures = [np.where(surround, np.uint8(level), person(0)) for level in np.geomspace(25, 250, 40)]
    [track] = tracks_in(pictures, chunk_frames=13)
    assert len(track.time_s) == 40


def test_a_face_that_flashes_by_is_no_track():
    alone = scene(WIDE, (person(0), 0, 10, 0.5))
    flash = scene(WIDE, (person(0), 0, 10, 0.5), (person(1), 400, 10, 0.5))
    assert len(tracks_in([flash] * 2 + [alone] * 15)) == 1


def test_results_do_not_depend_on_what_was_measured_before():
    clip = frames([person(0, open=amount) for amount in (0, 0.5, 1)])
    first = measure_faces(clip)
    measure_faces(frames([person(2)] * 2))
    again = measure_faces(clip)
    np.testing.assert_equal(vars(first), vars(again))


def test_snapshots_show_each_track_s_own_face_from_first_to_last():
    tracks = tracks_in([scene(WIDE, (person(2), 0, 10, 0.5), (person(3), 400, 10, 0.5))] * 12)
    for track, strongest_bgr in zip(tracks, (0, 1), strict=True):
        assert {0, 1.1} <= set(track.snapshots) <= set(track.time_s)
        for jpeg in track.snapshots.values():
            assert cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)[4, 4].argmax() == strongest_bgr


def test_a_live_camera_may_change_its_size():
    tracker = Tracker()
    pictures = [scene((1280, 720), (person(0), 900, 300, 1)), person(0)]
    assert [len(tracker.step(frame)) for frame in frames(pictures * 2)] == [1] * 4


def with_hand(picture, across, down=250):
    """A flat hand of the portrait's own skin, as wide as its face."""
    picture = picture.copy()
    for finger in range(4):
        x = across + 30 * finger
        cv2.line(picture, (x, down - 90 + 8 * finger), (x, 400), (150, 95, 70), 34)
        cv2.line(picture, (x, down - 90 + 8 * finger), (x, 400), (215, 150, 115), 27)
    return picture


@pytest.mark.parametrize("chunk_frames", [1000, 22])
def test_a_hand_that_passes_and_then_stays_is_no_cut(chunk_frames):
    path = [-200] * 8 + list(range(-100, 360, 50)) + [-200] * 4 + [0, 60] + [130] * 25 + [60] + [-200] * 8
    [track] = tracks_in([with_hand(person(0), across, 310) for across in path], chunk_frames)
    assert track.lower_covered[(track.time_s > 2.5) & (track.time_s < 4.8)].all()
    assert not track.covered[track.time_s < 0.8].any()


@pytest.mark.parametrize("fps", [1, 2, 5, 10])
def test_numbers_do_not_depend_on_the_frame_rate(fps):
    seats = {"left": (0, 0.55), "right": (420, 0.25), "late": (210, 1.3)}
    times_s = np.arange(4 * fps) / fps
    pictures = [
        scene(WIDE, *((person(0), x, 10, 0.5) for x, entry_s in seats.values() if t > entry_s)) for t in times_s
    ]
    tracks = link([measure_faces(frames(pictures, fps))])
    assert [describe(track).split(",")[0] for track in tracks] == ["on the left", "on the right", "in the middle"]
    assert candidates(tracks, 1) == ([1] if fps == 1 else [1, 2])
    assert (rivals(tracks, 1), candidates(tracks, 3)) == ([2], [3])


def test_thinned_snapshots_still_show_every_face_early_and_late():
    tracklet = np.tile(np.arange(9), 20)
    rows = np.arange(len(tracklet))
    empty = np.empty(0)
    chunk = FaceChunk(empty, rows // 9, tracklet, empty, empty, empty, rows, rows.astype(np.bytes_))
    assert chunk.with_snapshots(180) is chunk
    thinned = chunk.with_snapshots(36)
    assert thinned.snapshot.astype(int).tolist() == thinned.snapshot_row.tolist() == sorted(thinned.snapshot_row)
    for face in range(9):
        time_s = chunk.time_s[thinned.snapshot_row[tracklet[thinned.snapshot_row] == face]]
        assert len(time_s) == 4 and time_s[0] < 5 and time_s[-1] >= 15


@pytest.mark.parametrize(("fps", "stills", "readings"), [(30, False, 3), (10, False, 9), (30, True, 9)])
def test_the_network_reads_a_video_about_ten_times_a_second_and_every_still(fps, stills, readings):
    pictures = [np.roll(person(0), shift, axis=1) for shift in range(9)]
    rows = measure_faces(frames(pictures, fps), [FACE_EMBEDDING], stills=stills).extracted["embedding"]
    assert len(rows) == 9 and len(np.unique(rows, axis=0)) == readings
