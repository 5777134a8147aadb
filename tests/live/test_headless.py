import json
import signal
import subprocess
import sys
import types
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
import pytest

import semo_av
from tests.support.media import DEMO, RATE

PROBABILITIES = [f"p_{name}" for name in ("anger", "disgust", "fear", "happiness", "neutral", "sadness", "surprise")]


def events_of(outcome, kind):
    return [event for event in map(json.loads, outcome.out.splitlines()) if event["type"] == kind]


def test_a_replay_agrees_with_analyze(cli, tmp_path):
    """The tolerances are those that docs/guide/webcam-session.md states."""
    replay = ("--replay", DEMO, "--no-pace", "--calibration", 3, "--prior", "balanced")
    outcome = cli("live", "--headless", *replay, "-o", tmp_path / "replay")
    assert outcome.status == 0
    assert events_of(outcome, "end")[0] | {"frames": 300, "dropped_frames": 0} == events_of(outcome, "end")[0]

    every_frame = semo_av.analyze(DEMO, neutral=(0, 3), fps="all", prior="balanced", jobs=1)
    rescored = semo_av.analyze(tmp_path / "replay", fps="all", prior="balanced")
    assert rescored.segments["emotion"].tolist() == every_frame.segments["emotion"].tolist()
    assert np.abs(rescored.segments["start_s"] - every_frame.segments["start_s"]).max() <= 0.1
    assert np.abs(rescored.summary[PROBABILITIES] - every_frame.summary[PROBABILITIES]).max(axis=None) <= 0.05

    written = pd.read_csv(tmp_path / "replay" / "replay" / "frames.csv").dropna(subset="emotion")
    usual = semo_av.analyze(DEMO, neutral=(0, 3), prior="balanced", jobs=1).frames.dropna(subset="emotion")
    assert written["time_s"].tolist() == pytest.approx(usual["time_s"].tolist())
    assert np.mean(written["emotion"].to_numpy() == usual["emotion"].to_numpy()) >= 0.95

    # A live score looks back over the time on which a file's is centred.
    frames = every_frame.frames
    printed = [event for event in events_of(outcome, "face") if event.get("face")]
    rows = np.searchsorted(frames["time_s"], [event["time_s"] - 0.25 for event in printed])
    agreed = frames["face_emotion"].to_numpy()[rows] == [event["face"]["emotion"] for event in printed]
    assert agreed.mean() >= 0.9
    [track] = every_frame.recordings[0].tracks
    voice = track.scoring.judge(track.scoring.voice.start_s, track.scoring.voice.end_s).probabilities("voice")
    said = [list(event["voice"]["p"].values()) for event in events_of(outcome, "voice") if event.get("voice")]
    assert np.abs(np.array(said) - voice).max() <= 0.02


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no signal that asks a process to end")
def test_a_paced_replay_takes_markers_and_ends_in_good_order(tmp_path):
    command = [Path(sys.executable).with_name("semo-av"), "live", tmp_path, "--headless", "--replay", DEMO]
    with subprocess.Popen([*command, "--participant", "P 01"], stdin=-1, stdout=-1, text=True) as process:
        events = map(json.loads, process.stdout)
        next(event for event in events if event["type"] == "face")
        print("stimulus on", file=process.stdin, flush=True)
        marker = next(event for event in events if event["type"] == "marker")
        process.send_signal(signal.SIGTERM)
        *_, end = events
    assert process.returncode == 0
    assert end["finished"] and marker["name"] == "stimulus on"
    [folder] = (tmp_path / "sessions").glob("P-01-*")
    assert pd.read_csv(folder / "markers.csv").values.tolist() == [[marker["time_s"], "stimulus on"]]
    assert (folder / folder.name / "analysis.json").is_file()


@pytest.fixture
def devices(monkeypatch, scene):
    """A camera and a microphone that play the demo and then stop, where `present` names them."""
    present = set()

    class Camera:
        def __init__(self, number):
            self.pictures = iter(scene.images[:3])

        def isOpened(self):
            return "camera" in present

        def read(self):
            picture = next(self.pictures, None)
            return picture is not None, None if picture is None else picture[..., ::-1].copy()

        def release(self):
            pass

    class Microphone:
        samplerate, active = RATE, False

        def __init__(self, callback, **settings):
            if "microphone" not in present:
                raise ValueError("No input device matching 'default'")
            self.start, self.close = lambda: callback(scene.samples[: 3 * RATE, None]), lambda: None

    monkeypatch.setattr(cv2, "VideoCapture", Camera)
    monkeypatch.setitem(
        sys.modules, "sounddevice", types.SimpleNamespace(InputStream=Microphone, PortAudioError=OSError)
    )
    return present


@pytest.mark.parametrize(
    ("device", "kind", "message"),
    [("camera", "face", "The microphone cannot be opened"), ("microphone", "voice", "Camera 0 cannot be opened")],
)
def test_one_device_goes_on_without_the_other(cli, devices, tmp_path, device, kind, message):
    devices.add(device)
    outcome = cli("live", "--headless", "--calibration", 0, "-o", tmp_path / "session")
    assert outcome.status == 0
    assert message in outcome.err and f"The {device} has stopped" in outcome.err
    assert events_of(outcome, kind)[0][kind]["emotion"]


def test_a_camera_that_comes_back_is_read_again(cli, devices, tmp_path, monkeypatch):
    devices.update(("camera", "microphone"))
    monkeypatch.setattr("semo_av.live.sources._RETRY_S", -1)
    checks = iter([True] * 10)
    sys.modules["sounddevice"].InputStream.active = property(lambda _: next(checks, False))
    opened, open_camera = [], cv2.VideoCapture

    def once_more(number):
        opened.append(number)
        if len(opened) > 2:
            devices.clear()
        return open_camera(number)

    monkeypatch.setattr(cv2, "VideoCapture", once_more)
    outcome = cli("live", "--headless", "--calibration", 0, "-o", tmp_path / "session")
    assert outcome.status == 0 and outcome.err.count("The camera is back") == 1
    [end] = events_of(outcome, "end")
    assert end["frames"] + end["dropped_frames"] == 6


def test_with_no_device_nothing_is_written(cli, devices, tmp_path):
    outcome = cli("live", "--headless", "-o", tmp_path / "session")
    assert outcome.status == 1 and "no camera or microphone" in outcome.err
    assert not (tmp_path / "session").exists()


def test_headless_options_are_not_silently_ignored(cli):
    outcome = cli("live", "--replay", DEMO)
    assert outcome.status == 2 and "--replay goes with --headless" in outcome.err
