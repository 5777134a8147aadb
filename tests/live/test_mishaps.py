"""What a session does when people come and go, devices stop, or the program is killed."""

import json
import shutil

import numpy as np
import pandas as pd
import pytest

import semo_av
from semo_av.live.results import finish_session, load_baseline
from semo_av.live.session import LiveSession
from semo_av.media.probe import probe
from tests.support.media import RATE
from tests.support.people import person
from tests.support.people import scene as canvas


def start(folder, **settings):
    events = []
    return LiveSession(folder, **{"calibration_s": 0, "realtime": False, "on_event": events.append} | settings), events


@pytest.mark.parametrize("seat", [20, 130], ids=["in their seat", "elsewhere"])
def test_a_bystander_never_gets_the_participant_s_scores_or_name(tmp_path, seat):
    session, events = start(tmp_path / "two", participant="Ada")
    for index in range(25):
        bystander = person(2, happiness=1, open=index % 2 / 3)
        ada = [] if 8 <= index < 13 else [(person(0, open=index % 2 / 3), 20 if index < 8 else seat, 0, 0.7)]
        # They lean in while Ada is hidden, and stay larger than her.
        session.add_frame(canvas((760, 400), *ada, (bystander, 420, 0, 0.55 if index < 10 else 0.9)), index / 5)
    faces = [event for event in events if event["type"] == "face"]
    assert not any(event["seen"] or event["fused"] for event in faces[11:13]) and faces[12]["others"] == 1
    assert all(event["seen"] for event in faces[-8:])
    assert all(event["landmarks"][:, 0].max() < 0.5 for event in faces if event["seen"])
    boxes = session.close().frames.dropna(subset="box_left")
    assert boxes.query("person == 'Ada'")["box_left"].max() < 0.5 < boxes.query("person != 'Ada'")["box_left"].min()


def test_a_face_that_is_not_recognised_is_scored_once_the_researcher_says_so(tmp_path):
    session, events = start(tmp_path / "other")
    session.add_frame(canvas((760, 400), (person(0), 20, 0, 0.7)), 0.0)
    for index in range(1, 9):
        session.add_frame(canvas((760, 400), (person(2), 420, 0, 0.7)), index / 2)
    assert (events[-1]["seen"], events[-1]["others"]) == (False, 1)
    session.choose_participant()
    session.add_frame(canvas((760, 400), (person(2), 420, 0, 0.7)), 4.5)
    assert events[-1]["seen"]
    session.close()


def test_speech_after_the_camera_stops_stays_the_participant_s(scene, tmp_path):
    """The second sentence is far higher in pitch than the first."""
    session, _ = start(tmp_path / "dark", participant="Ada")
    for index, (image, block) in enumerate(zip(scene.images, scene.samples.reshape(31, -1), strict=True)):
        if index < 16:
            session.add_frame(image, index / 5)
        session.add_samples(block, RATE, index / 5)
    analysis = session.close()
    assert analysis.segments.query("start_s <= 4.8 < end_s and voice_emotion.notna()")["person"].tolist() == ["Ada"]
    assert "The camera gave no picture from 3.0 s to the end." in analysis.summary["message"].item()


def test_a_killed_session_is_finished_with_its_own_rules_and_recording(cli, scene, tmp_path):
    rules = tmp_path / "mine"
    rules.mkdir()
    (rules / "all.yaml").write_text("extends: thesis\n")
    session, _ = start(tmp_path / "p1", rules=rules, prior="everyday", record=True, participant="Ada", calibration_s=3)
    scene.play(session)
    killed = shutil.copytree(session.folder, tmp_path / "killed" / "p1")
    running = pd.read_csv(killed / "summary.csv")
    with pytest.raises(semo_av.UsageError, match="another run"):
        finish_session(session.folder)
    session.close()
    shutil.rmtree(rules)
    with (killed / "picture.mkv").open("r+b") as picture:
        picture.truncate((killed / "picture.mkv").stat().st_size - 100)

    assert cli("live", "--finish", killed).status == 0
    closed, finished = (
        json.loads(next(folder.glob("*/analysis.json")).read_text()) for folder in (session.folder, killed)
    )
    assert (finished["settings"], finished["hashes"]) == (closed["settings"], closed["hashes"])
    assert finished["settings"] | {"rules": "mine", "baseline": "given", "prior": "everyday"} == finished["settings"]
    info = probe(killed / "recording.mp4")
    assert info.width and info.channels and info.duration_s > 4
    same = running.columns.drop(["results", "message"])
    pd.testing.assert_frame_equal(running[same], pd.read_csv(killed / "summary.csv")[same])

    # A baseline keeps its owner through a session that borrows it.
    borrower, events = start(tmp_path / "p2", baseline=killed / "baseline.json", participant="Bo")
    borrower.add_frame(scene.images[0], 0.0)
    assert "Ada's, not Bo's" in next(event["text"] for event in events if event["type"] == "notice")
    assert "saved baseline of Ada" in borrower.close().summary["message"].item()
    assert "population" not in (borrower.folder / "p2" / "report.html").read_text("utf-8").split("<footer")[1]
    assert load_baseline(borrower.folder / "baseline.json").person == "Ada"


def test_a_muted_microphone_is_told_at_once_and_in_the_results(scene, tmp_path):
    session, events = start(tmp_path / "muted")
    for second in range(6):
        session.add_samples(np.zeros(RATE), RATE, second)
    session.add_samples(scene.samples[RATE : 2 * RATE], RATE, 6)
    session.add_samples(scene.samples[RATE : 2 * RATE], RATE, 10)
    assert [bool(event["text"]) for event in events if event["type"] == "notice"] == [True, False]
    message = session.close().summary["message"].item()
    assert "silent from 0.0 s to 6.0 s" in message and "no sound from 7.0 s to 10.0 s" in message
