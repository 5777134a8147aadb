"""The Live page in Chromium, whose camera and microphone play the demo. Every wait is for a condition."""

import json
import re
from dataclasses import replace

import pandas as pd
import pytest

import semo_av
from tests.support.studio import DEMO, browser_expect, wait_until

expect = browser_expect()

BOTH = ["camera", "microphone"]
# A slow camera spares the cores. `unplug` ends a track as pulling its plug would.
DEVICES = """() => {
  const [open, tracks] = [navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices), {}];
  navigator.mediaDevices.getUserMedia = async (wanted) => {
    const stream = await open(wanted.video ? { video: { frameRate: { max: 10 } } } : wanted);
    tracks[wanted.video ? "camera" : "microphone"] = stream.getTracks()[0];
    return stream;
  };
  window.unplug = (...names) => names.map((name) => tracks[name].dispatchEvent(new Event("ended")));
}"""


@pytest.fixture
def live(visit):
    def open_page(permissions, *scripts):
        page = visit("review", permissions)
        for script in (DEVICES, *scripts):
            page.evaluate(script)
        page.click("nav >> text=Live")
        return page

    return open_page


@pytest.fixture(scope="module")
def graces(tmp_path_factory):
    path = tmp_path_factory.mktemp("baseline") / "neutral.json"
    return replace(semo_av.calibrate(DEMO, path, end=3), person="Grace")


@pytest.fixture
def neutral(client, graces):
    graces.save(client.folder / "neutral.json")
    return "neutral.json"


def session_folder(client):
    [folder] = (client.folder / "sessions").iterdir()
    return folder


def test_a_session_on_another_s_baseline_from_camera_to_review(live, client, neutral):
    page = live(BOTH)
    page.get_by_label("Participant", exact=True).fill("<i>Ada</i>")
    page.get_by_label("Baseline").select_option(neutral)
    page.get_by_label("Prior").select_option("balanced")
    page.get_by_label("Store picture and sound").check()
    page.click("nav >> text=Review")
    page.click("nav >> text=Live")
    expect(page.get_by_role("button", name="Start the session")).to_be_enabled()
    expect(page.get_by_label("Baseline")).to_have_value(neutral)
    expect(page.locator(".live form")).to_contain_text("This baseline is Grace's, not <i>Ada</i>'s")

    page.click("text=Start the session")
    expect(page.locator(".live .verdict")).to_contain_text("happiness")
    expect(page.locator(".facs")).to_contain_text("AU12 lip corner puller")
    expect(page.locator(".live .lane-labels")).to_contain_text(re.compile(r"\d+–\d+ Hz"))
    page.wait_for_function("""() => {
      const mesh = document.querySelector('.live .stage canvas');
      return mesh.getContext('2d').getImageData(0, 0, mesh.width, mesh.height).data.some(Boolean);
    }""")
    page.get_by_label("Marker's name").fill("stimulus")
    page.keyboard.press("Enter")
    page.click("text=End the session")
    expect(page.locator(".live")).to_contain_text("The session used the saved baseline of Grace")
    expect(page.get_by_label("Baseline")).to_have_value("")
    page.click("text=Review it")
    expect(page.locator(".review .lane-labels")).to_contain_text("Markers")
    page.wait_for_function("() => document.querySelector('.review video')?.videoWidth === 360")

    folder = session_folder(client)
    row = pd.read_csv(folder / "summary.csv").iloc[0]
    assert row[["person", "face_emotion", "face_baseline", "prior"]].tolist() == [
        *("<i>Ada</i>", "happiness", "given", "balanced")
    ]
    assert pd.read_csv(folder / "markers.csv")["name"].tolist() == ["stimulus"]
    assert set(json.loads((folder / "session.json").read_text())["microphone"].values()) == {False}


def test_a_blind_session_withstands_back_tells_of_its_faults_and_says_that_a_reload_ended_it(live, client):
    muted_safari = """() => {
      const open = navigator.mediaDevices.getUserMedia;
      navigator.mediaDevices.getUserMedia = async (wanted) => {
        const stream = await open(wanted);
        const settings = () => ({ autoGainControl: true, echoCancellation: false });
        stream.getAudioTracks().forEach((track) => Object.assign(track, { enabled: false, getSettings: settings }));
        return stream;
      };
    }"""
    page = live(BOTH, muted_safari)
    page.get_by_label("Blind mode").check()
    page.click("text=Start the session")
    expect(page.get_by_role("button", name="End the session")).to_be_visible()
    page.evaluate("history.back()")
    expect(page.locator(".guide")).to_contain_text("The session is running")
    for text in ("gain control on", "The microphone is silent", "The calibration holds no neutral voice"):
        expect(page.locator(".live")).to_contain_text(text)
    expect(page.get_by_role("button", name="End the session")).to_be_visible()
    expect(page.locator("nav")).to_be_hidden()
    expect(page.locator(".review")).to_be_hidden()
    assert "%" not in page.inner_text("main")

    folder = session_folder(client)
    wait_until(lambda: pd.read_csv(folder / "summary.csv")["status"].item() == "ok")
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    expect(page.locator(".live")).to_contain_text(f"Reloading the page ended the session sessions/{folder.name}")
    [record] = wait_until(lambda: list(folder.glob("*/analysis.json")))
    notes = " ".join(json.loads(record.read_text())["notes"])
    assert re.search(r"page was closed.*no neutral voice.*gain control on.*silent from [\d.]+ s", notes, re.S)


def test_devices_that_stop_take_their_scores_with_them_and_are_opened_again(live, client, neutral):
    page = live(BOTH)
    broken = "const real = OffscreenCanvas.prototype.convertToBlob; let calls = 0;"
    broken += "OffscreenCanvas.prototype.convertToBlob = function (how) {"
    broken += " return calls++ < 4 ? Promise.reject(new Error()) : real.call(this, how); };"
    page.route("**/encoder.js", lambda route: route.fulfill(response=(r := route.fetch()), body=broken + r.text()))
    page.get_by_label("Baseline").select_option(neutral)
    page.click("text=Start the session")
    expect(page.locator(".live .verdict")).to_contain_text("happiness")
    expect(page.locator(".facs")).to_contain_text("AU12")

    page.evaluate("unplug('camera', 'microphone')")
    expect(page.locator(".live .verdict")).to_have_text("No evidence")
    expect(page.locator(".live")).to_contain_text("Stopped at 0:")
    assert "%" not in page.inner_text(".scores") and not page.inner_text(".facs")
    page.wait_for_timeout(2200)  # A shorter gap is not reported.
    page.click("text=Try again")
    expect(page.locator(".facs")).to_contain_text("AU12")
    expect(page.locator(".scores")).not_to_contain_text("–")
    page.click("text=End the session")
    for fault in ("camera gave no picture", "microphone gave no sound"):
        expect(page.locator(".live")).to_contain_text(re.compile(rf"{fault} .*from [\d.]+ s to [\d.]+ s"))
    assert json.loads((session_folder(client) / "session.json").read_text())["dropped_frames"] >= 4

    expect(page.get_by_role("button", name="Start the session")).to_be_enabled()
    page.evaluate("unplug('camera', 'microphone')")
    expect(page.get_by_role("button", name="Start the session")).to_be_disabled()


def test_a_browser_that_lacks_something_says_what_and_a_calibration_alone_is_not_a_result(live):
    long_calibration = """() => {
      const send = WebSocket.prototype.send;
      WebSocket.prototype.send = function (one) {
        send.call(this, one.replace?.('"calibration_s":7', '"calibration_s":30') ?? one);
      };
    }"""
    page = live(BOTH, "() => { delete window.AudioWorkletNode; }", long_calibration)
    expect(page.locator(".live .notice")).to_contain_text(re.compile("lacks AudioWorklet.*by the face alone"))
    page.set_viewport_size({"width": 500, "height": 800})
    assert page.locator(".live form").bounding_box()["y"] > page.locator(".live .stage").bounding_box()["y"] + 200
    page.click("text=Start the session")
    expect(page.locator(".guide")).to_contain_text("Relax your face")
    expect(page.locator(".live")).to_contain_text(re.compile(r"[1-9]\d* frames/s"))
    page.click("text=End the session")
    expect(page.locator(".live")).to_contain_text(re.compile("Nothing was scored.*ended inside its calibration"))
