"""The studio in Chromium, whose camera and microphone play the demo. Every wait is for a condition."""

import json
import re

import pandas as pd
import pytest

from semo_av.formats.manifest import read_manifest
from semo_av.rules.loading import locate
from tests.support.media import demo_scene, write_media
from tests.support.studio import CHROMIUM, DEMO, PATIENCE_S, at_30_fps, chromium, fake_devices, wait_until

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=1000 * PATIENCE_S)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    """Its camera shows a talking smile, whenever it is looked at."""
    images, samples = demo_scene(3.8, 6.0)
    with chromium(fake_devices(tmp_path_factory.mktemp("devices"), at_30_fps(images), samples)) as launched:
        yield launched


@pytest.fixture
def visit(browser, client):
    """Opens a page of the studio, and afterwards checks that it raised no error and asked nothing of the network."""
    context, faults = browser.new_context(), []
    context.set_default_timeout(1000 * PATIENCE_S)
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("request", lambda request: request.url.startswith(client.studio.origin) or faults.append(request.url))

    def open_page(name, permissions=()):
        context.grant_permissions(permissions)
        page = context.new_page()
        page.goto(client.studio.address(name))
        return page

    yield open_page
    context.close()
    assert not faults


@pytest.fixture
def neutral(client, cli):
    assert cli("calibrate", DEMO, "--end", 3, "-o", client.folder / "neutral.json").status == 0
    return "neutral.json"


def test_a_live_session_from_camera_to_review(visit, client, neutral):
    page = visit("live", ["camera", "microphone"])
    page.get_by_label("Participant", exact=True).fill("<i>Ada</i>")
    page.get_by_label("Baseline").select_option(neutral)
    page.get_by_label("Store picture and sound").check()
    page.click("text=Start the session")
    expect(page.locator(".verdict")).to_contain_text("happiness")
    expect(page.locator(".units")).to_contain_text("cheeks raised")
    expect(page.locator(".lane-labels")).to_contain_text(re.compile(r"\d+–\d+ Hz"))
    expect(page.locator(".scores")).not_to_contain_text("–")
    page.wait_for_function("""() => {
      const mesh = document.querySelector('.stage canvas');
      return mesh.getContext('2d').getImageData(0, 0, mesh.width, mesh.height).data.some(Boolean);
    }""")
    page.get_by_label("Marker's name").fill("stimulus")
    page.keyboard.press("Enter")
    page.click("text=End the session")
    page.click("text=Review it")
    expect(page.locator(".review .lane-labels")).to_contain_text("Markers")
    page.wait_for_function("() => document.querySelector('.review video')?.videoWidth === 360")

    [folder] = (client.folder / "sessions").iterdir()
    row = pd.read_csv(folder / "summary.csv").iloc[0]
    assert (row["person"], row["face_emotion"], row["face_baseline"]) == ("<i>Ada</i>", "happiness", "given")
    assert pd.read_csv(folder / "markers.csv")["name"].tolist() == ["stimulus"]


def test_a_blind_calibrated_session_without_the_microphone_survives_its_tab(visit, client):
    page = visit("live", ["camera"])
    expect(page.locator(".notice")).to_contain_text(re.compile("microphone was refused.*by the face alone"))
    page.get_by_label("Blind mode").check()
    page.click("text=Start the session")
    expect(page.locator(".guide")).to_contain_text("Relax your face")
    expect(page.locator(".guide")).to_contain_text("The session is running")
    expect(page.locator("nav")).to_be_hidden()
    assert "%" not in page.inner_text("main")
    [folder] = (client.folder / "sessions").iterdir()
    wait_until(lambda: pd.read_csv(folder / "summary.csv")["status"].item() == "ok")
    page.close()
    [record] = wait_until(lambda: list(folder.glob("*/analysis.json")))
    assert json.loads(record.read_text())["tracks"][0]["baseline"] == {"face": "given", "voice": None}


def test_a_dropped_recording_plays_in_step_and_is_corrected(visit, client):
    page = visit("review")
    page.set_input_files("input[type=file]", DEMO)
    plot = page.locator(".plot")
    expect(page.locator(".lane-labels")).to_contain_text("lip corners raised")
    page.wait_for_function("() => document.querySelector('video').readyState > 0")
    plot.click(position={"x": plot.bounding_box()["width"] * 5 / 12, "y": 15})
    expect(page.locator(".verdict")).to_contain_text("happiness")
    expect(page.locator(".why")).to_contain_text("lip corners raised")
    assert page.evaluate("document.querySelector('video').currentTime") == pytest.approx(5, abs=0.05)

    page.get_by_label("Person").fill("Grace")
    page.click(".emotions >> text=surprise")
    expect(page.locator(".correction")).to_contain_text("1 saved in studio-labels.csv")
    [trial] = read_manifest(client.folder / "studio-labels.csv")
    assert (trial.name, trial.person, trial.label) == ("uploads/demo.mp4", "Grace", "surprise")
    assert trial.start_s < 5 < trial.end_s

    page.get_by_role("button", name="Play").click()
    page.wait_for_function("() => document.querySelector('video').currentTime > 5.5")
    page.evaluate("document.querySelector('video').pause()")
    page.wait_for_function("""() => {
      const shown_s = 0.12 * parseFloat(document.querySelector('.playhead').style.left);
      return Math.abs(shown_s - document.querySelector('video').currentTime) < 0.01;
    }""")


def test_a_video_that_the_browser_cannot_play_is_shown_as_stills(visit, client):
    write_media(client.folder / "old.avi", demo_scene(5, 5.4)[0], video={"codec": "mpeg4"})
    page = visit(f"review?results={client.post('review/analyze', path='old.avi')['results']}")
    page.wait_for_function("() => document.querySelector('.stage img')?.naturalWidth === 360")
    expect(page.locator(".stage")).to_contain_text("shown as stills")


def test_rules_are_edited_tried_and_saved(visit, client):
    page = visit("rules?on=labelled.csv")
    expect(page.locator(".held-out")).to_contain_text("1 of 3 people are held out")
    expect(page.locator(".trials.broken")).to_have_text("Broken 0")
    page.get_by_role("tab", name="fusion").click()
    editor = page.get_by_label("The rule file")
    gloom = "rules:\n  - id: gloom\n    emotion: sadness\n    base: 90\n    when: {pitch_peek: high}\n"
    editor.fill(gloom)
    expect(page.locator(".line.wrong")).to_contain_text("pitch_peek")
    expect(page.locator(".mistakes")).to_contain_text("fusion.yaml:5 unknown cue 'pitch_peek'")
    editor.fill(gloom := gloom.replace("peek", "peak"))
    expect(page.locator(".trials.broken button").first).to_contain_text("→ sadness")
    expect(page.locator(".figure").first).to_contain_text("33.3%")
    page.click("text=Show the held-out result")
    expect(page.locator(".held-out .figure").first).to_contain_text("33.3%")

    page.get_by_role("tab", name="Weights").click()
    page.get_by_label("What to try the rules on").select_option("demo.mp4")
    expect(page.locator(".effect h2")).to_have_text("demo.mp4")
    changed = page.inner_text(".change")
    for value in ("-3.25", "0"):
        page.get_by_label("gloom: starting score").fill(value)
    page.get_by_label("gloom: pitch peak high").fill("0.5")
    expect(page.locator(".change")).not_to_have_text(changed)
    page.click("text=Save a copy…")
    page.click("text=Save the copy")
    expect(page.get_by_label("Rule set")).to_have_value("my-rules")
    saved = client.folder / "my-rules"
    assert (saved / "fusion.yaml").read_text() == gloom.replace("90", "0").replace("high", "{is: high, weight: 0.5}")
    assert (saved / "face.yaml").read_bytes() == (locate("default") / "face.yaml").read_bytes()
