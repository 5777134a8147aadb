"""The Label page in Chromium. Every wait is for a condition."""

import shutil

from semo_av.formats.manifest import read_manifest
from tests.support.media import demo_scene, write_media
from tests.support.studio import browser_expect

expect = browser_expect()


def saved(file):
    return [(trial.name, trial.person, trial.label) for trial in read_manifest(file)]


def press_when_heard(page, key):
    expect(page.locator(".choices button").first).to_be_enabled()
    page.keyboard.press(key)


def test_a_key_labels_only_what_was_heard_and_a_second_tab_overwrites_nothing(visit, client):
    (client.folder / "pool.csv").write_text(
        "path,person,start,end\n" + "".join(f"low.flac,a,{at},{at + 3}\n" for at in (0, 3, 6, 9))
    )
    file, page = client.folder / "pool-labels.csv", visit("label")
    page.get_by_label("Pool").fill("pool.csv")
    page.get_by_label("Model to start from").fill("default")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Emotions")).to_have_value("anger, disgust, fear, happiness, neutral, sadness, surprise")
    page.get_by_label("Emotions").fill("sad; happy")
    page.keyboard.press("Enter")
    expect(page.locator(".choices button")).to_have_text(["1sadness", "2happiness"])
    other = visit("label?pool=pool.csv&model=default")
    expect(other.locator(".choices button")).to_have_text(["1sadness", "2happiness"])

    # The second key comes in the very moment in which the next recording appears.
    page.evaluate("""() => new MutationObserver((_, observer) => {
      observer.disconnect();
      setTimeout(() => document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "2", bubbles: true })));
    }).observe(document.querySelector(".tally"), { childList: true })""")
    press_when_heard(page, "1")
    expect(page.locator(".status")).to_contain_text("before the recording had played")
    assert saved(file) == [("low.flac", "a", "sadness")]

    other.keyboard.press(" ")
    press_when_heard(other, "2")
    expect(other.locator(".status")).to_have_text("Not saved: this one was labelled sadness in another tab.")
    press_when_heard(other, "2")
    expect(other.locator(".status")).to_have_text("Saved happiness.")
    page.keyboard.press("u")
    expect(page.locator(".status")).to_have_text("Took back sadness.")
    assert saved(file) == [("low.flac", "a", "happiness")]


def test_a_folder_of_avis_is_heard_and_says_what_training_needs(visit, client):
    (clips := client.folder / "clips").mkdir()
    write_media(clips / "P1_a.avi", *demo_scene(3.8, 5), video={"codec": "mpeg4"}, audio={"codec": "pcm_s16le"})
    shutil.copy(clips / "P1_a.avi", clips / "p1_b.avi")
    page = visit("label?pool=clips")
    page.wait_for_function("() => document.querySelector('video')?.videoWidth === 360")
    page.keyboard.press(" ")
    press_when_heard(page, "4")
    expect(page.locator(".label")).to_contain_text(
        "holds 1 label. semo-av evaluate reads it. To train on it, say above"
    )
    page.keyboard.press(" ")
    page.wait_for_function("() => document.querySelector('video')?.webkitAudioDecodedByteCount > 0")
    page.get_by_label("Who is in each recording").select_option("prefix")
    expect(page.locator(".label")).to_contain_text("semo-av train and evaluate read it")
    assert [row[1:] for row in saved(client.folder / "clips-labels.csv")] == [("P1", "happiness")]
