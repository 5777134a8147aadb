"""Stored labels and names find their person, whatever numbers the faces get."""

import json

import numpy as np
import pandas as pd
import pytest

from semo_av.face.track import FaceTrack
from semo_av.formats.face_at import FacePlace, parse_places
from semo_av.formats.manifest import read_manifest
from semo_av.people.places import place_of, track_at
from tests.support.studio import Refused


def swap_numbers(folder):
    """As other settings did in release 0.2.0."""
    swapped = {1: 2, 2: 1, 3: 3}
    record = json.loads((folder / "analysis.json").read_text())
    for entry in record["tracks"]:
        entry["track"] = swapped[entry["track"]]
    (folder / "analysis.json").write_text(json.dumps(record | {"format_version": 2}))
    for name in ("frames.csv", "segments.csv"):
        table = pd.read_csv(folder / name)
        table.assign(track=table["track"].map(swapped)).to_csv(folder / name, index=False)


def labels_by_side(client, results):
    shown = [client.post("review/show", results=results, track=track) for track in range(3)]
    shown.sort(key=lambda one: next(box[0] for box in one["frames"]["box"] if box[0] is not None))
    return [[label["emotion"] for label in one["labels"]] for one in shown]


def scored_side(client, cli, fps):
    """How far across the picture the face is that the labels' one row is scored on."""
    out = client.folder.parent / "scored"
    options = ["--fps", fps, "--no-report", "--jobs", 1]
    assert cli("analyze", client.folder / "studio-labels.csv", "-o", out, *options).status == 0
    return pd.read_csv(out / "trio" / "frames.csv")["box_left"].mean()


def test_a_label_stays_with_its_face_when_the_numbers_change(client, cli, trio):
    client.post("review/label", results=trio, track=1, start_s=0.2, end_s=1.5, emotion="fear")
    swap_numbers(client.folder / trio)
    assert labels_by_side(client, trio) == [[], ["fear"], []]
    assert 0.33 < scored_side(client, cli, 5) < 0.66


def test_a_label_from_an_earlier_release_gets_its_place_from_the_results_that_it_was_made_on(client, cli, trio):
    swap_numbers(client.folder / trio)
    segment = client.post("review/show", results=trio, track=1)["segments"][0]
    row = f"trio.mp4,a,fear,{segment['start_s']:.3f},{segment['end_s']:.3f},1,,"
    (client.folder / "studio-labels.csv").write_text(
        f"path,person,emotion,start,end,face_track,audio_channel,neutral\n{row}"
    )
    assert 0.33 < scored_side(client, cli, 10) < 0.66
    assert client.analyze("trio.mp4") == trio and labels_by_side(client, trio) == [[], ["fear"], []]


def test_a_number_alone_is_shown_as_doubtful_until_its_face_is_confirmed(client, trio):
    (client.folder / "studio-labels.csv").write_text("path,emotion,start,end,face_track\ntrio.mp4,fear,0,1,2")
    [label] = client.post("review/show", results=trio, track=1)["labels"]
    assert label.pop("numbered") and client.post("review/label", results=trio, track=1, **label)["labels"] == [label]


def test_faces_are_named_joined_and_parted(client, trio):
    def people():
        return pd.read_csv(client.folder / "results" / "trio" / "summary.csv")["person"].fillna("").tolist()

    client.post("review/label", results=trio, track=2, start_s=2.5, end_s=3.5, emotion="fear")
    client.post("review/name", results=trio, track=1, person="Ada")
    assert [tile["name"] for tile in client.post("review/search", **client.post("library"), text="ada")["tiles"]] == [
        "Ada"
    ]
    assert client.analyze(route="rename", results=trio) == trio and people() == ["", "Ada", ""]
    with pytest.raises(Refused, match="on screen together"):
        client.post("review/join", results=trio, track=0, other=1)
    client.analyze(route="join", results=trio, track=2, other=1)
    assert people() == ["", "Ada"] and read_manifest(client.folder / "studio-labels.csv")[0].person == "Ada"
    assert len(client.post("review/show", results=trio, track=1)["labels"]) == 1
    client.analyze(route="part", results=trio, track=1)
    assert people() == ["", "Ada", ""]
    assert client.post("review/show", results=trio, track=2)["person"] == ""


def test_a_place_is_taken_well_inside_a_faces_time_and_finds_only_that_face():
    def face(time_s, left):
        return FaceTrack(time_s, np.tile([left, 0.2, left + 0.2, 0.6], (len(time_s), 1)), np.empty((len(time_s), 0)))

    early, late = face(np.r_[0:0.3:0.1, 2:4.05:0.1], 0.1), face(np.r_[4.1:6:0.1], 0.1)
    place = place_of(early.time_s, early.box)
    assert place == pytest.approx((0.2, 0.4, 3))
    assert track_at([late, face(early.time_s, 0.5), face(np.r_[0:4:0.5], 0.12)], place) == 3
    assert track_at([late], place) is None and track_at([early, late], FacePlace(0.2, 0.4, 4.5)) == 2


@pytest.mark.parametrize("text", ["0.2 0.4", "20 40 3", "left", "0.2 0.4 3 +", "nan 0 0"])
def test_what_is_no_place_is_refused(text):
    with pytest.raises(ValueError, match="is not a place"):
        parse_places(text)


def test_voices_are_told_apart_labelled_and_joined(client, cli):
    def analyze(*options):
        assert cli("analyze", client.folder / "low.flac", "-o", client.folder / "out", *options).status == 0

    turns = [("a", 0, 6.2), ("b", 6.2, 5.8)]
    rttm = client.folder / "turns.rttm"
    rttm.write_text("".join(f"SPEAKER low 1 {at} {length} <NA> <NA> {name} <NA> <NA>\n" for name, at, length in turns))
    analyze("--speakers", rttm, "--no-report")
    shown = client.post("review/show", results="out/low", track=1)
    assert shown["tracks"] == ["a, voice 1", "b, voice 2"]
    assert (
        min(
            time
            for time, speaks in zip(shown["frames"]["time_s"], shown["frames"]["states"]["speaking"], strict=True)
            if speaks
        )
        > 6
    )
    client.post("review/label", results="out/low", track=1, start_s=8.6, end_s=10.8, emotion="fear")
    assert [len(client.post("review/show", results="out/low", track=at)["labels"]) for at in (0, 1)] == [0, 1]
    [trial] = read_manifest(client.folder / "studio-labels.csv")
    assert (trial.person, trial.speaker, trial.speakers) == ("b", 2, rttm)
    assert client.post("review/name", results="out/low", track=1, person="A")["namesake"]["apart"]
    joined = client.post("review/show", results=client.analyze(route="join", results="out/low", track=1, other=0))
    assert (joined["tracks"], joined["is_joined"], len(joined["labels"])) == (["a"], True, 1)

    analyze("--speakers", 1, "--no-report")
    assert len(client.post("review/show", results="out/low")["labels"]) == 1
