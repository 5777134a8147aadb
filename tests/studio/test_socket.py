import io
import json

import pytest
from PIL import Image
from websockets.sync.client import connect

from semo_av.studio.pages.live import FRAME, HEADER, SOUND
from tests.support.media import RATE, demo_scene
from tests.support.studio import PATIENCE_S, wait_until


def jpeg(image):
    buffer = io.BytesIO()
    Image.fromarray(image).save(buffer, "JPEG", quality=92)
    return buffer.getvalue()


def until(socket, kind):
    events = [json.loads(socket.recv(PATIENCE_S))]
    while events[-1]["type"] not in (kind, "error"):
        events.append(json.loads(socket.recv(PATIENCE_S)))
    return events


def begin(socket, **settings):
    socket.send(json.dumps({"calibration_s": 0} | settings))
    return until(socket, "start")[-1]


@pytest.fixture(scope="module")
def smile():
    return demo_scene(3.8, 5.9)


@pytest.mark.parametrize("blind", [False, True])
def test_a_blind_session_sends_no_score_and_still_writes_them(client, smile, blind):
    images, samples = smile
    with connect(client.socket_address, proxy=None) as socket:
        begin(socket, blind=blind, participant="../P1")
        socket.send(HEADER.pack(FRAME, 7, 0.0) + jpeg(images[-1]))
        events = until(socket, "face")
        socket.send(HEADER.pack(SOUND, RATE, 0.0) + samples.tobytes())
        events += until(socket, "voice")
        socket.send(json.dumps({"type": "stop"}))
        events += until(socket, "end")
    assert ("happiness" in json.dumps(events)) != blind
    assert events[-1]["dropped_frames"] == 7 and events[-1]["folder"].startswith("sessions/P1-")
    shown = client.post("review/show", results=events[-1]["results"])
    assert shown["segments"][0]["emotion"] and "no picture or sound" in shown["no_media"]


def test_a_closed_tab_leaves_finished_results(client, smile):
    with connect(client.socket_address, proxy=None) as socket:
        begin(socket)
        socket.send(HEADER.pack(FRAME, 0, 0.0) + jpeg(smile[0][-1]))
        socket.send(json.dumps({"type": "marker", "name": "<b>go</b>", "time_s": 0.01}))
        until(socket, "marker")
    [results] = wait_until(lambda: client.post("library")["results"])
    shown = client.post("review/show", results=results)
    assert shown["markers"] == [{"time_s": 0.01, "name": "<b>go</b>"}]
    assert shown["segments"][0]["emotion"] == "happiness"


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (HEADER.pack(FRAME, 0, 0.1) + b"not a picture", "not a JPEG"),
        (HEADER.pack(SOUND, 5, 0.1) + bytes(64), "sample rate"),
        (HEADER.pack(SOUND, RATE, float("inf")) + bytes(64), "session's start"),
        (b"\1", "not a JPEG"),
        ('{"type": "dance"}', "type"),
    ],
)
def test_a_bad_message_ends_the_session_with_its_cause(client, message, cause):
    with connect(client.socket_address, proxy=None) as socket:
        begin(socket)
        socket.send(message)
        assert cause in until(socket, "error")[-1]["error"]


def test_a_baseline_outside_the_folder_is_refused_before_anything_is_written(client):
    with connect(client.socket_address, proxy=None) as socket:
        assert "outside" in begin(socket, baseline="../baseline.json")["error"]
    assert not (client.folder / "sessions").exists()


def test_a_session_that_received_nothing_leaves_nothing(client):
    with connect(client.socket_address, proxy=None) as socket:
        begin(socket)
        socket.send(json.dumps({"type": "stop"}))
        assert until(socket, "end")[-1]["folder"] is None
    assert not list((client.folder / "sessions").iterdir())
