import json
import shutil
import sys
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.signal import resample_poly

import semo_av
from semo_av import InputError, UsageError
from semo_av.live.recent import KEPT_S
from semo_av.live.session import LiveSession
from semo_av.media.probe import probe
from tests.support.media import RATE
from tests.support.people import person

BLACK = np.zeros((48, 64, 3), np.uint8)


def start(folder, **settings):
    events = []
    settings = {"calibration_s": 3, "realtime": False, "on_event": events.append} | settings
    return LiveSession(folder, **settings), events


def of_type(events, kind):
    return [event for event in events if event["type"] == kind]


def emotion_at(segments, time_s):
    return segments.query("start_s <= @time_s < end_s")["emotion"].item()


@pytest.fixture(scope="module")
def held(scene, tmp_path_factory):
    """A finished session, and a copy of its folder as a crash would have left it."""
    parent = tmp_path_factory.mktemp("held")
    session, events = start(parent / "ada", participant="Ada")
    scene.play(session)
    session.mark("=smile, “wide”", 3.4)
    shutil.copytree(session.folder, parent / "crashed")
    return session, events, session.close()


def test_the_calibration_is_not_scored_and_then_the_smile_is(held):
    _, events, _ = held
    faces = of_type(events, "face")
    assert all(event.get("calibrating", False) == (event["time_s"] < 3) for event in faces)
    assert of_type(events, "baseline") == [{"type": "baseline", "face": "given", "voice": "given"}]
    assert faces[-2]["face"]["emotion"] == faces[-2]["fused"]["emotion"] == "happiness"
    assert faces[-2]["units"]["lip corners raised"] > 0.3
    assert faces[-2]["landmarks"].shape == (478, 2)
    assert faces[-2]["reasons"][0]["contribution"] > 0


def test_an_utterance_is_scored_and_keeps_its_say_afterwards(held):
    _, events, _ = held
    neutral, happy = of_type(events, "voice")
    assert neutral["calibrating"] and happy["start_s"] == pytest.approx(4.0, abs=0.1)
    assert happy["pitch_hz"] > 1.3 * neutral["pitch_hz"]
    assert sum(happy["voice"]["p"].values()) == pytest.approx(1, abs=0.01)
    assert of_type(events, "face")[-1]["voice"] == happy["voice"]


def test_it_writes_the_files_of_analyze_and_no_picture_or_sound(held):
    session, _, analysis = held
    names = {path.relative_to(session.folder).as_posix() for path in session.folder.rglob("[!.]*") if path.is_file()}
    results = {f"ada/{name}" for name in ("segments.csv", "frames.csv", "episodes.csv", "analysis.json", "report.html")}
    results |= {"summary.csv", "index.html"}
    assert names == results | {"markers.csv", "session.json", "baseline.json", "measurements.semo"}
    assert "image/jpeg" not in (session.folder / "ada" / "report.html").read_text("utf-8")
    row = pd.read_csv(session.folder / "summary.csv").iloc[0]
    assert (row["person"], row["emotion"], row["face_baseline"]) == ("Ada", "happiness", "given")
    assert analysis.summary["confidence"].item() == pytest.approx(row["confidence"])
    assert pd.read_csv(session.folder / "markers.csv").values.tolist() == [[3.4, "'=smile, “wide”"]]


def test_its_files_do_not_spell_the_folders_above_it(held):
    above = held[0].folder.parent
    assert [file for file in above.rglob("*.*") if above.name.encode() in file.read_bytes()] == []


def test_a_session_is_rescored_from_its_measurements(held):
    session, _, analysis = held
    pd.testing.assert_frame_equal(semo_av.analyze(session.folder).segments.assign(path="ada"), analysis.segments)
    other = semo_av.analyze(session.folder, rules="thesis", neutral="none")
    assert other.summary["face_baseline"].item() == "single"
    assert other.segments["start_s"].min() == 0


def test_a_crash_leaves_tables_and_measurements_to_within_seconds(held):
    crashed = held[0].folder.with_name("crashed")
    assert pd.read_csv(crashed / "ada" / "frames.csv")["time_s"].max() > 6.2 - 2.5
    assert emotion_at(pd.read_csv(crashed / "ada" / "segments.csv"), 3.9) == "happiness"
    assert pd.read_csv(crashed / "summary.csv")["emotion"].item() == "happiness"
    with (crashed / "measurements.semo").open("ab") as journal:
        journal.write(b"\xff\x00\x00\x00PK half a record")
    rescored = semo_av.analyze(crashed)
    assert emotion_at(rescored.segments, 3.9) == "happiness"
    assert "not closed" in rescored.summary["message"].item()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("measurements.semo", b"", "not the measurements"),
        ("session.json", b'{"format": "semo-av session", "format_version": 1}', "damaged"),
        ("session.json", b'{"format": "semo-av session", "format_version": 99}', "upgrade"),
    ],
)
def test_a_damaged_or_newer_session_is_refused_by_name(held, tmp_path, name, content, cause):
    shutil.copytree(held[0].folder, tmp_path / "copy")
    (tmp_path / "copy" / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        semo_av.analyze(tmp_path / "copy")


def test_a_saved_baseline_replaces_the_calibration(held, scene, tmp_path):
    session, events = start(tmp_path / "again", baseline=held[0].folder / "baseline.json")
    scene.play(session, voice=False)
    assert of_type(events, "face")[5]["fused"]["emotion"] == "neutral"
    segments = session.close().segments
    assert (emotion_at(segments, 1), emotion_at(segments, 5)) == ("neutral", "happiness")
    assert semo_av.analyze(session.folder).summary["face_baseline"].item() == "given"


def test_sound_alone_at_another_rate_in_integers_and_after_a_gap(held, scene, tmp_path):
    session, events = start(tmp_path / "voice")
    stereo = np.repeat((resample_poly(scene.samples, 3, 1) * 32767).astype(np.int16)[:, None], 2, axis=1)
    for shift_s in (0, 100):
        for at in range(0, len(stereo), 4800):
            session.add_samples(stereo[at : at + 4800], 48_000, shift_s if at == 0 else None)
    assert session.close().summary["face_emotion"].isna().all()
    expected = of_type(held[1], "voice")
    for found, known, shift_s in zip(of_type(events, "voice"), expected * 2, (0, 0, 100, 100), strict=True):
        assert found["start_s"] == pytest.approx(known["start_s"] + shift_s, abs=0.03)
        assert found["pitch_hz"] == pytest.approx(known["pitch_hz"], rel=0.01)


def test_a_voice_is_not_fused_with_a_face_whose_lips_are_still(scene, tmp_path):
    session, events = start(tmp_path / "listener", calibration_s=0)
    for index, block in enumerate(scene.samples.reshape(62, -1)[:32]):
        session.add_frame(person(0, blink=index % 10 == 5, yaw=index % 4), index / 10)
        session.add_samples(block, RATE, index / 10)
    [heard] = of_type(events, "voice")
    assert heard["off_camera"] and heard["voice"] and heard["face"] is None
    assert of_type(events, "face")[-1]["voice"] is None
    heard = session.close().summary.dropna(subset="voice_emotion")
    assert heard["track"].isna().tolist() == [True]


def test_a_recording_is_on_the_sessions_clock(scene, tmp_path):
    session, _ = start(tmp_path / "filmed", record=True, calibration_s=0)
    scene.play(session, shift_s=1.0)
    live = session.close().frames
    assert not list(session.folder.glob("*.mk?"))
    assert probe(session.folder / "recording.mp4").duration_s == pytest.approx(7.2, abs=0.25)
    filmed = semo_av.analyze(session.folder / "recording.mp4", jobs=1).frames
    for frames in (live, filmed):
        assert frames.query("pitch_st.notna()")["time_s"].min() == pytest.approx(1.7, abs=0.15)
        assert frames.query("emotion == 'happiness' and time_s > 3.5")["time_s"].min() == pytest.approx(4.4, abs=0.45)


def test_a_busy_session_drops_the_waiting_frames_and_counts_them(tmp_path):
    busy, free, times_s = threading.Event(), threading.Event(), []

    def slow(event):
        if event["type"] == "face":
            times_s.append(event["time_s"])
            busy.set()
            free.wait()

    with LiveSession(tmp_path / "busy", on_event=slow) as session:
        session.add_frame(BLACK, 0.0)
        busy.wait()
        for index in range(1, 11):
            session.add_frame(BLACK, index / 10)
        session.add_frame(BLACK, 0.5)
        free.set()
    assert times_s == [0.0, 1.0]
    facts = json.loads((session.folder / "session.json").read_text())
    assert (facts["frames"], facts["dropped_frames"]) == (2, 10)


def test_a_long_session_keeps_only_its_last_seconds_and_writes_each_row_once(scene, tmp_path):
    session, _ = start(tmp_path / "long", calibration_s=0)
    for time_s in np.arange(0, 100, 1.5):
        session.add_frame(scene.images[0 if time_s < 80 else -1], time_s)
    assert session._pipeline._recent.person(0, 100).face.time_s[0] >= 99 - KEPT_S
    frames, segments = (pd.read_csv(session.folder / "long" / name) for name in ("frames.csv", "segments.csv"))
    assert frames["time_s"].tolist() == np.arange(0, 100, 1.5).tolist()
    assert segments["segment"].tolist() == list(range(1, len(segments) + 1))
    assert segments["start_s"][1:].tolist() == pytest.approx(segments["end_s"][:-1].tolist())
    assert emotion_at(segments, 90) == "happiness" != emotion_at(segments, 10)
    session.close()


def test_an_emotion_that_fills_the_session_stops_being_rare(held, scene, tmp_path):
    session, events = start(tmp_path / "cheerful", baseline=held[0].folder / "baseline.json")
    for index in range(24):
        session.add_frame(scene.images[20 + index % 10], index / 2)
    session.close()
    first, *_, last = (event for event in of_type(events, "face") if event["fused"]["emotion"] == "happiness")
    assert first["fused"]["certain"] and last["fused"]["certain"]
    prior = session.method.judgement(0, ()).log_prior[session.method.emotions.index("happiness")]
    assert next(one for one in last["reasons"] if one["source"] == "prior")["contribution"] > prior + 0.2


def test_tables_that_a_spreadsheet_holds_open_do_not_end_the_session(scene, tmp_path, monkeypatch):
    def refusing(path, *arguments, opening=Path.open, **settings):
        if path.name == "frames.csv":
            raise PermissionError(13, "Permission denied", str(path))
        return opening(path, *arguments, **settings)

    monkeypatch.chdir(tmp_path)
    session, _ = start("held" if sys.platform == "win32" else "10:30", record=True)
    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", refusing)
        scene.play(session, face=False)
    assert session.close().summary["status"].tolist() == ["ok"]
    assert probe(session.folder / "recording.mp4").duration_s == pytest.approx(6.2, abs=0.1)


def test_a_failing_callback_is_raised_and_loses_nothing(scene, tmp_path):
    def failing(event):
        raise RuntimeError("the robot fell over")

    session = LiveSession(tmp_path / "fallen", on_event=failing)
    session.add_frame(scene.images[0], 0.0)
    with pytest.raises(RuntimeError, match="fell over"):
        session.close()
    assert semo_av.analyze(session.folder, neutral="none").summary["status"].item() == "ok"


def test_bad_input_is_refused_and_the_session_goes_on(tmp_path):
    session, _ = start(tmp_path / "strict")
    for call in (
        lambda: session.add_frame(BLACK[..., 0]),
        lambda: session.add_frame(BLACK / 255),
        lambda: session.add_frame(BLACK, 1.8e9),
        lambda: session.add_frame(BLACK, float("nan")),
        lambda: session.add_samples(np.zeros(160), 16),
        lambda: session.add_samples(np.zeros(160), RATE, -1),
    ):
        with pytest.raises(InputError):
            call()
    session.add_frame(BLACK)
    assert session.close().summary["status"].item() == "no_evidence"
    with pytest.raises(UsageError, match="closed"):
        session.add_frame(BLACK)
    with pytest.raises(UsageError, match="new or empty folder"):
        LiveSession(session.folder)
