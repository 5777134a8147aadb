import io
import shutil

import pytest
from PIL import Image

from semo_av.formats.manifest import read_manifest
from semo_av.live.session import LiveSession
from tests.support.media import demo_scene
from tests.support.studio import Refused


@pytest.fixture
def results(client):
    return client.analyze("demo.mp4")


def test_results_show_segments_reasons_units_and_pitch(client, results):
    library = client.post("library")
    assert (library["results"], library["manifests"]) == (["results/demo/demo"], ["labelled.csv"])
    shown = client.post("review/show", results=results)
    [smile] = (one for one in shown["segments"] if one["start_s"] < 5 < one["end_s"])
    assert smile["emotion"] == smile["face_emotion"] == "happiness"
    assert sum(reason["contribution"] for reason in smile["reasons"]) == pytest.approx(smile["score"], abs=1e-3)
    frames = shown["frames"]
    assert frames["units"]["lip corners raised"][50] > 0.3 > frames["units"]["lip corners raised"][10]
    assert frames["pitch_hz"][30] is None and 100 < next(filter(None, frames["pitch_hz"])) < 300
    part = client.http.get("api/media", params={"path": shown["media"]}, headers={"Range": "bytes=0-99"})
    assert (part.status_code, len(part.content)) == (206, 100)
    still = client.http.get("api/still", params={"path": shown["media"], "time_s": 5})
    assert Image.open(io.BytesIO(still.content)).size == (360, 400)


def test_results_name_the_recording_from_the_studios_folder(client, results):
    written = list((client.folder / "results").rglob("*.*"))
    assert written and not any(client.folder.parent.name.encode() in file.read_bytes() for file in written)


def test_each_trial_and_channel_shows_only_its_own_labels(client, cli):
    rows = ["path,person,start,end,audio_channel", "low.flac,a,0,6,1", "low.flac,b,6,12,1", "low.flac,c,0,6,"]
    (client.folder / "turns.csv").write_text("\n".join(rows))
    assert cli("analyze", client.folder / "turns.csv", "-o", client.folder / "out", "--jobs", 1).status == 0
    people = [title[0] for title in client.post("review/show", results="out/low")["tracks"]]
    client.post("review/label", results="out/low", track=people.index("a"), start_s=1, end_s=2, emotion="fear")
    shown = [client.post("review/show", results="out/low", track=people.index(name))["labels"] for name in "abc"]
    assert [len(labels) for labels in shown] == [1, 0, 0]


def test_results_of_a_recording_outside_are_shown_without_it(client, cli):
    assert cli("analyze", client.folder.parent / "private.mp4", "-o", client.folder / "out", "--no-report").status == 0
    shown = client.post("review/show", results="out/private")
    assert shown["segments"] and "media" not in shown and "outside" in shown["no_media"]


def test_labels_are_a_manifest_that_keeps_what_the_user_added(client, results):
    def label(start_s, emotion):
        form = {"start_s": start_s, "end_s": start_s + 2, "emotion": emotion}
        return client.post("review/label", results=results, **form)["labels"]

    manifest = client.folder / "studio-labels.csv"
    manifest.write_text("Path;Emotion;Start;End;note\r\nlow.flac;fear;0,5;2;mine\r\n", encoding="utf-8-sig")
    client.post("review/name", results=results, person="=Zoë, 1")
    label(1, "anger"), label(4, "Happy"), label(7, "fear"), label(1, "sadness")
    assert [one["emotion"] for one in label(7, "")] == ["sadness", "happiness"]
    assert [(one.path, one.person, one.label, one.start_s, one.columns["note"]) for one in read_manifest(manifest)] == [
        (client.folder / "low.flac", "", "fear", 0.5, "mine"),
        (client.folder / "demo.mp4", "=Zoë, 1", "happiness", 4, ""),
        (client.folder / "demo.mp4", "=Zoë, 1", "sadness", 1, ""),
    ]
    assert ',"=' not in manifest.read_text(encoding="utf-8")


def test_labels_that_went_through_r_or_pandas_are_still_found(client, results):
    rows = ["path,emotion,start,end,face_track,audio_channel", "./demo.mp4,fear,1,2,1.0,NA", "demo.mp4,Sad,9,NA,NA,NA"]
    (client.folder / "studio-labels.csv").write_text("\n".join(rows))
    labels = client.post("review/show", results=results)["labels"]
    assert [(one["end_s"], one["emotion"]) for one in labels] == [(2, "fear"), (12, "sadness")]


def test_a_new_label_takes_its_span_from_older_ones(client, results):
    for start_s, end_s, emotion in ((1, 6, "fear"), (6, 8, "anger"), (3, 4, "sadness"), (5.9, 7.8, "neutral")):
        labels = client.post("review/label", results=results, start_s=start_s, end_s=end_s, emotion=emotion)["labels"]
    expected = [(1, 3, "fear"), (3, 4, "sadness"), (4, 5.9, "fear"), (5.9, 7.8, "neutral")]
    assert [tuple(label.values()) for label in labels] == expected


def test_damaged_results_and_recordings_get_a_message(client, results):
    (client.folder / results / "frames.csv").write_text("time\n1")
    with pytest.raises(Refused, match="results/demo/demo: these results cannot be read"):
        client.post("review/show", results=results)
    (client.folder / "noise.mp4").write_bytes(b"not a video")
    with pytest.raises(Refused, match=r"noise\.mp4"):
        client.analyze("noise.mp4")


def test_a_crashed_session_can_be_finished_and_a_running_one_cannot(client):
    with LiveSession(client.folder / "s", calibration_s=0, realtime=False) as session:
        session.add_frame(demo_scene(5, 5.1)[0][0], 2.0)
        assert [client.post("library")[state] for state in ("running", "unfinished")] == [["s"], []]
        with pytest.raises(Refused, match="another run is writing"):
            client.analyze("s")
        shutil.copytree(session.folder, client.folder.parent / "crashed")
    shutil.rmtree(session.folder)
    (client.folder.parent / "crashed").rename(session.folder)
    assert client.post("library")["unfinished"] == ["s"]
    assert client.analyze("s") == "s/s"
    assert client.post("library")["unfinished"] == []
    assert not list(session.folder.rglob("*kept*"))
