"""The Rules page in Chromium. Every wait is for a condition."""

import re

import pytest

from semo_av.rules.loading import locate
from tests.support.studio import browser_expect, running_studio, wait_until

expect = browser_expect()
GLOOM = "rules:\n  - id: gloom\n    emotion: sadness\n    base: 90\n    when: {pitch_peak: high}\n"


@pytest.fixture
def mine(client):
    (folder := client.folder / "mine").mkdir()
    (folder / "a.yaml").write_text("extends: default\n")
    (folder / "b.yaml").write_text("# b\n")
    return folder


def editor_on(page, file):
    page.get_by_role("tab", name=re.compile(f"^{file}\\b")).click()
    return page.get_by_label("The rule file")


def test_rules_are_edited_tried_and_saved(visit, client):
    page = visit("rules?on=labelled.csv")
    expect(page.locator(".held-out")).to_contain_text(re.compile("Held out: 1 person(low|middle|high)"))
    expect(page.locator(".trials.broken")).to_have_text("Broken 0")
    editor = editor_on(page, "fusion")
    editor.fill(GLOOM.replace("peak", "peek"))
    expect(page.locator(".line.wrong")).to_contain_text("pitch_peek")
    expect(page.locator(".mistakes")).to_contain_text("fusion.yaml:5 unknown cue 'pitch_peek'")
    editor.fill(GLOOM)
    broken = page.locator(".trials.broken button").first
    expect(broken).to_contain_text("→ sadness")
    assert broken.evaluate("button => button.scrollWidth <= button.clientWidth")
    broken.click()
    expect(page.locator(".verdicts")).to_have_text(re.compile(r"Label(\w+)Saved\1.*rightEditedsadness.*wrong"))
    expect(page.locator(".change")).to_contain_text("the verdict")
    page.click("text=Show the held-out result")
    expect(page.locator(".held-out .figure").first).to_contain_text("33.3%")
    page.get_by_label("Baseline").select_option("adapted")
    expect(page.locator(".held-out")).to_contain_text("You have seen their figures once")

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
    assert (saved / "fusion.yaml").read_text() == GLOOM.replace("90", "0").replace("high", "{is: high, weight: 0.5}")
    assert (saved / "face.yaml").read_bytes() == (locate("default") / "face.yaml").read_bytes()


def test_a_draft_with_a_mistake_outlasts_the_studio_and_a_rename_and_is_saved(visit, client, mine):
    page = visit("rules?on=low.flac")
    expect(page.locator(".effect h2")).to_have_text("low.flac")
    page.get_by_label("Rule set").select_option("mine")
    editor_on(page, "b").fill("rules: [")
    wait_until(lambda: client.post("rules/open", rules="mine")["texts"]["b.yaml"] == "rules: [")
    page.close()
    (mine / "b.yaml").rename(mine / "c.yaml")
    with running_studio(client.folder) as restarted:
        page = visit("rules", studio=restarted.studio)
        expect(page.get_by_label("Rule set")).to_have_value("mine")
        expect(page.get_by_label("What to try the rules on")).to_have_value("low.flac")
        expect(editor_on(page, "c")).to_have_value("rules: [")
        expect(page.locator(".mistakes")).to_contain_text("c.yaml:1")
        page.keyboard.press("Control+s")
        expect(page.locator(".toast")).to_contain_text("Saved, with 1 mistake")
        page.close()
    assert (mine / "c.yaml").read_text() == "rules: ["


def test_a_slider_in_one_tab_moves_in_another_and_goes_back_to_the_saved_value(visit):
    first, second = (visit("rules").get_by_label("prior: fear") for _ in range(2))
    saved = second.input_value()
    first.fill(moved := f"{float(saved) + 1:g}")
    expect(second).to_have_value(moved)
    second.page.locator(".weight.moved .label").dblclick()
    expect(first).to_have_value(saved)


def test_undo_is_each_files_own_and_changes_on_disk_show(visit, mine):
    page = visit("rules")
    page.get_by_label("Rule set").select_option("mine")
    for file in "ab":
        editor_on(page, file).press("Control+End")
        page.keyboard.insert_text(f"# new in {file}")
    editor = editor_on(page, "a")
    for keys, text in (("z", ""), ("z", ""), ("Shift+z", "# new in a")):
        editor.press(f"Control+{keys}")
        expect(editor).to_have_value("extends: default\n" + text)
    editor_on(page, "b").press("Control+z")
    expect(editor).to_have_value("# b\n")

    (mine / "a.yaml").write_text("extends: thesis\n")
    (mine / "b.yaml").write_text("# from elsewhere\n")
    expect(editor).to_have_value("# from elsewhere\n")
    expect(page.locator(".notice")).to_contain_text("a.yaml has changed on disk")
    expect(editor_on(page, "a")).to_have_value("extends: default\n# new in a")
    page.click("text=Take that version")
    expect(editor).to_have_value("extends: thesis\n")
