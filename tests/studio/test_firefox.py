"""Each page's main path in Firefox."""

import pytest

from semo_av.formats.manifest import read_manifest
from tests.support.firefox import CONTROL, ENTER, FIREFOX, firefox
from tests.support.media import demo_scene, write_media
from tests.support.studio import wait_until

pytestmark = pytest.mark.skipif(not FIREFOX, reason="Firefox is not installed")
VIDEO = "document.querySelector('video')"


@pytest.fixture(scope="module")
def launched(tmp_path_factory):
    with firefox(tmp_path_factory.mktemp("profile")) as tab:
        yield tab


@pytest.fixture
def tab(launched, client):
    """Leaving a page cuts off its requests, which Firefox logs as errors, so the page is judged before that."""
    launched.take_faults()
    yield launched
    faults = launched.take_faults()
    launched.go("about:blank")
    assert not faults


def test_an_avi_is_analysed_played_and_labelled(tab, client):
    write_media(client.folder / "a.avi", *demo_scene(3.8, 5.8), video={"codec": "mpeg4"}, audio={"codec": "pcm_s16le"})
    tab.go(client.studio.address("review"))
    tab.click(".recordings button", "Analyse")
    tab.wait_for(f"{VIDEO}?.videoWidth === 360")
    tab.click(".correction input")
    tab.type("Grace")
    tab.click(".emotions button", "surprise")
    tab.find(".correction", "1 saved")
    tab.type(" ")
    tab.wait_for(f"{VIDEO}.currentTime > 0.5 && {VIDEO}.mozHasAudio")
    [trial] = read_manifest(client.folder / "studio-labels.csv")
    assert (trial.person, trial.label) == ("Grace", "surprise")


def test_a_rule_is_edited_undone_and_kept(tab, client):
    def text():
        return client.post("rules/open", rules="default")["texts"]["fusion.yaml"]

    saved = text()
    tab.go(client.studio.address("rules?on=low.flac"))
    tab.find(".change", "No change")
    tab.click("[role=tab]", "fusion")
    tab.click("textarea")
    tab.type("a", holding=CONTROL)
    tab.type(f"rules:{ENTER}[")
    tab.find(".mistakes", "fusion.yaml:")
    wait_until(lambda: text() == "rules:\n[")
    tab.type("z" * 9, holding=CONTROL)
    wait_until(lambda: text() == saved)


def test_a_recording_is_heard_and_labelled(tab, client):
    (client.folder / "pool.csv").write_text("path,start,end\ndemo.mp4,0,3\ndemo.mp4,3,6")
    tab.go(client.studio.address("label?pool=pool.csv"))
    tab.wait_for(VIDEO)
    tab.click("button", "Play again")
    tab.find(".choices button")
    tab.type("4")
    tab.find(".status", "Saved happiness")


def test_a_live_session_is_held_and_saved(tab, client):
    tab.go(client.studio.address("live"))
    tab.click("button", "Start the session")
    [folder] = wait_until(lambda: list(client.folder.glob("sessions/*")))
    wait_until((folder / "summary.csv").exists)
    tab.click("button", "End the session")
    tab.find("button", "Start the session")
