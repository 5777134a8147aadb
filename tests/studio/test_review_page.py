"""The Review page in Chromium. Every wait is for a condition."""

import re
import shutil
from pathlib import Path

import pandas as pd
import pytest

from semo_av.formats.manifest import read_manifest
from semo_av.studio import analyses
from tests.support.media import demo_scene, write_media
from tests.support.studio import DEMO, browser_expect

expect = browser_expect()
RELEASED = Path(__file__).parents[1] / "released" / "study"


def click_at(page, time_s, duration_s=12):
    plot = page.locator(".plot")
    page.wait_for_function("() => document.querySelector('.review video')?.readyState > 0")
    plot.click(position={"x": plot.bounding_box()["width"] * time_s / duration_s, "y": 15})


def test_a_dropped_recording_plays_in_step_and_is_corrected(visit, client):
    page = visit("review")
    page.set_input_files("input[type=file]", DEMO)
    expect(page.locator(".lane-labels")).to_contain_text("lip corners raised")
    click_at(page, 5)
    expect(page.locator(".verdict")).to_contain_text("happiness")
    assert page.evaluate("document.querySelector('video').currentTime") == pytest.approx(5, abs=0.05)

    # The name's answer comes back while the button is still held down.
    page.get_by_label("Person", exact=True).press_sequentially("Grace")
    page.locator(".emotions >> text=surprise").hover()
    page.mouse.down()
    expect(page.locator(".correction")).to_contain_text("The name is saved")
    page.mouse.up()
    expect(page.locator(".correction")).to_contain_text("1 saved in studio-labels.csv")
    [trial] = read_manifest(client.folder / "studio-labels.csv")
    assert (trial.name, trial.person, trial.label) == ("uploads/demo.mp4", "Grace", "surprise")
    assert trial.start_s < 5 < trial.end_s

    page.click("text=Fit")
    page.keyboard.press(" ")
    page.wait_for_function("() => document.querySelector('video').currentTime > 5.5")
    page.evaluate("document.querySelector('video').pause()")
    page.wait_for_function("""() => {
      const shown_s = 0.12 * parseFloat(document.querySelector('.playhead').style.left);
      return Math.abs(shown_s - document.querySelector('video').currentTime) < 0.01;
    }""")


def test_every_reason_can_be_read_and_labels_of_an_earlier_analysis_changed(visit, client):
    labels = client.folder / "studio-labels.csv"
    labels.write_text("path,person,emotion,start,end\ndemo.mp4,a,fear,1.234,2\ndemo.mp4,a,anger,1.5,2.5\n")
    results = client.analyze("demo.mp4")
    page = visit(f"review?results={results}")
    click_at(page, 5)
    expect(page.locator(".verdict")).to_contain_text("happiness")
    [why] = pd.read_csv(client.folder / results / "segments.csv").query("start_s < 5 < end_s")["why"]
    for reason in why.split("; "):
        expect(page.locator(".explanation > .reason", has_text=reason).first).to_be_visible()
    assert page.locator(".reason", has_text="starting score").count() <= 1
    page.click("text=smaller, together")
    expect(page.locator("details > .reason").first).to_be_visible()
    *parts, total = (
        float(text.replace("−", "-")) for text in page.locator(":not(summary) > .reason .number").all_inner_texts()
    )
    assert sum(parts) == pytest.approx(total, abs=0.005 * len(parts))

    expect(page.locator(".labels")).to_contain_text("overlaps another")
    page.get_by_role("button", name="Remove").last.click()
    expect(page.locator(".labels h2")).to_have_text("1 label")
    page.get_by_label("The label at").select_option("sadness")
    page.wait_for_function("() => !document.querySelector('.labels option[value=fear]').selected")
    page.get_by_label("Person", exact=True).fill("b")
    page.keyboard.press("Enter")
    expect(page.get_by_text("b", exact=True).or_(page.locator("text=The name is saved"))).to_be_visible()
    with page.expect_popup() as opened:
        page.click("a:text-is('Report')")
    expect(opened.value.locator("svg").first).to_be_visible()
    assert opened.value.evaluate("origin") == "null"
    assert [(one.person, one.label, one.start_s) for one in read_manifest(labels)] == [("b", "sadness", 1.234)]

    labels.write_text('path,emotion\n"demo.mp4,fear\n')
    page.reload()
    expect(page.locator(".notice")).to_contain_text("studio-labels.csv:2: a quotation mark")
    expect(page.locator(".verdict")).to_be_visible()


def test_an_analysis_outlasts_a_reload_and_shows_on_any_page(visit, client):
    with analyses._TURN:
        page = visit("review")
        page.locator(".recordings .row", has_text="low.flac").get_by_role("button").click()
        expect(page.locator(".recordings")).to_contain_text("Analysing…")
        page.click("nav >> text=Label")
        page.reload()
        expect(page.locator("#analyses")).to_contain_text("low.flac is waiting")
    page.click("#analyses >> text=Open")
    expect(page.locator("h1")).to_have_text("low.flac")
    expect(page.locator("#analyses")).to_be_empty()
    page.click("text=Results")
    expect(page.locator(".recordings .row", has_text="low.flac")).to_contain_text("Open its results")


def test_results_are_found_by_person_and_condition_and_back_returns_to_the_search(visit, client, cli):
    rows = ["low.flac,P07,0,6,calm", "low.flac,P07,6,12,stress", "high.flac,Zoë,0,6,calm", "high.flac,P09,6,12,calm"]
    (client.folder / "study.csv").write_text("\n".join(["path,person,start,end,condition", *rows]))
    assert cli("analyze", client.folder / "study.csv", "-o", client.folder / "out", "--jobs", 1).status == 0
    page = visit("review")
    page.set_viewport_size({"width": 420, "height": 400})
    names = page.locator(".results .card > .row:first-child b")
    expect(names).to_have_count(3)
    for text, found in (("zoe", "Zoë"), ("p09 calm", "P09"), ("stress", "P07")):
        page.get_by_label("Search").fill(text)
        expect(names).to_have_text([found])
    page.locator(".results .card").click()
    expect(page.get_by_label("Person and trial").locator(":checked")).to_have_text("P07, stress, 0:06.0–0:12.0")
    expect(page.locator(".whole")).to_contain_text(re.compile(r"\d%"))
    assert page.evaluate("[scrollY, document.documentElement.scrollWidth]") == [0, 420]
    assert page.locator(".why").bounding_box()["y"] > page.locator(".stage").bounding_box()["y"] + 200
    page.go_back()
    expect(page.get_by_label("Search")).to_have_value("stress")
    page.get_by_label("Search").fill("nobody")
    expect(page.locator(".results")).to_have_text("No result matches “nobody”.")


def test_markers_are_listed(visit, client):
    shutil.copytree(RELEASED / "session", client.folder / "session")
    (client.folder / "session" / "markers.csv").write_text("time_s,name\n3.4,joke\n3.45,laugh\n")
    page = visit("review?results=session/session")
    expect(page.locator(".markers .row")).to_have_text(["0:03.4joke", "0:03.5laugh"])
    page.click(".markers button")
    expect(page.locator("span.number", has_text="/")).to_contain_text("0:03.4 /")


def test_a_late_clock_and_ac3_sound_play_from_a_copy(visit, client):
    images, samples = demo_scene(4, 5.6)
    video = {"times_s": [5 + index / 25 for index in range(len(images))]}
    write_media(
        client.folder / "late.mkv", images, samples, video=video, audio={"codec": "ac3", "rate": 48_000, "start_s": 5}
    )
    page = visit(f"review?results={client.analyze('late.mkv')}")
    page.wait_for_function("() => document.querySelector('video')?.videoWidth === 360")
    page.keyboard.press(" ")
    page.wait_for_function("() => document.querySelector('video').ended")
    expect(page.locator("span.number", has_text="/")).to_have_text("0:01.6 / 0:01.6")
    assert page.evaluate("document.querySelector('video').webkitAudioDecodedByteCount") > 0


def test_two_faces_get_one_name_only_by_being_joined(visit, client, trio):
    def name(track, text):
        page.get_by_label("Person and trial").select_option(str(track))
        expect(page.locator("a", has_text="Try rules")).to_have_attribute("href", re.compile(f"track={track}"))
        page.get_by_label("Person", exact=True).fill(text)
        page.keyboard.press("Enter")

    page = visit("review")
    expect(page.locator(".results .card")).to_have_count(3)
    page.locator(".results .card").first.click()
    name(1, "Ada")
    expect(page.locator(".correction")).to_contain_text("The name is saved")
    name(0, "ada")
    expect(page.locator(".correction .notice")).to_contain_text("“Ada” is face 2 already, and they appear together")
    expect(page.get_by_label("Person", exact=True)).to_have_value("")
    name(2, "Ada")
    page.click("text=Join them")
    expect(page.get_by_label("Person and trial").locator("option")).to_have_text(["face 1", "Ada, face 2"])
