"""The Label page, through its routes and in Chromium."""

import shutil
from pathlib import Path

import pytest

from semo_av.formats.manifest import read_manifest
from tests.support.studio import CHROMIUM, PATIENCE_S, Refused, chromium, running_studio

EMOTIONS = ["anger", "neutral", "sadness"]


@pytest.fixture
def folder(study, tmp_path):
    (tmp_path / "clips").mkdir()
    names = [f"clips/{Path(shutil.copy(path, tmp_path / 'clips')).name}" for path in study["path"]]
    study.assign(path=names).drop(columns="emotion").to_csv(tmp_path / "pool.csv", index=False)
    return tmp_path


def saved(folder):
    return {trial.name: trial.label for trial in read_manifest(folder / "pool-labels.csv")}


def test_rounds_learn_from_saved_keys_and_a_new_studio_resumes_and_undoes(folder, study, cli):
    truth, given = {f"clips/{Path(row.path).name}": row.emotion for row in study.itertuples()}, {}
    with running_studio(folder) as client:
        assert client.post("label/open", pool="pool.csv")["left"] == 36
        for _ in range(2):
            for item in client.post("label/round", pool="pool.csv", emotions=EMOTIONS)["items"]:
                assert item["media"] not in given
                given[item["media"]] = truth[item["media"]] if given else ""
                client.post("label/answer", pool="pool.csv", row=item["row"], emotion=given[item["media"]])
                assert saved(folder) == given
    with running_studio(folder) as client:
        opened = client.post("label/open", pool="pool.csv")
        assert (opened["left"], opened["skipped"], sum(opened["counts"].values())) == (16, 1, 19)
        items = client.post("label/round", pool="pool.csv", emotions=EMOTIONS)["items"]
        assert not any(item["media"] in given for item in items)
        assert sum(item["guess"] == truth[item["media"]] for item in items) >= 9
        undone = client.post("label/undo", pool="pool.csv")
        assert (undone["item"]["media"], undone["was"]) == given.popitem() and saved(folder) == given
    assert cli("train", folder / "pool-labels.csv", "-o", folder / "model", "--jobs", 1).status == 0


def test_stretches_of_one_file_keep_labels_of_their_own(folder):
    (folder / "pool.csv").write_text("path,start,end\nclips/take0.wav,,\nclips/take0.wav,0.3,\nclips/take0.wav,0.3,1.2")
    with running_studio(folder) as client:
        client.post("label/open", pool="pool.csv")
        for row, emotion in enumerate(EMOTIONS):
            tally = client.post("label/answer", pool="pool.csv", row=row, emotion=emotion)
        assert tally["counts"] == dict.fromkeys(EMOTIONS, 1)
        assert [client.post("label/undo", pool="pool.csv")["was"] for _ in EMOTIONS] == EMOTIONS[::-1]
        with pytest.raises(Refused, match="nothing to undo"):
            client.post("label/undo", pool="pool.csv")
        with pytest.raises(Refused, match="not in the pool"):
            client.post("label/answer", pool="pool.csv", row=3, emotion="anger")


def test_a_pool_stays_inside_the_studios_folder(folder):
    (folder / "clips" / "outside.csv").write_text("path\n../clips/take0.wav\n../elsewhere.wav")
    with running_studio(folder / "clips") as client:
        for pool in ("../pool.csv", "outside.csv"):
            with pytest.raises(Refused, match="outside the studio's folder"):
                client.post("label/open", pool=pool)
        with pytest.raises(Refused, match="open it again"):
            client.post("label/undo", pool="outside.csv")


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
def test_play_press_a_key_next_in_a_browser(folder):
    expect = pytest.importorskip("playwright.sync_api").expect
    expect.set_options(timeout=1000 * PATIENCE_S)
    with running_studio(folder) as client, chromium() as browser:
        page, faults = browser.new_page(), []
        page.set_default_timeout(1000 * PATIENCE_S)
        page.on("pageerror", lambda error: faults.append(error))
        page.goto(client.studio.address("label"))
        page.get_by_label("Pool").fill("pool.csv")
        page.keyboard.press("Enter")
        expect(page.locator("video")).not_to_have_js_property("currentTime", 0)
        for count, key in enumerate("12s4567123", 1):
            page.keyboard.press(key)
            expect(page.locator(".tally")).to_contain_text(f"Left in the pool{36 - count}")
            assert len(saved(folder)) == count
        expect(page.locator(".status")).to_contain_text("Retrained")
        assert list(saved(folder).values())[:3] == ["anger", "disgust", ""]

        page.reload()
        expect(page.locator(".tally")).to_contain_text("Left in this round10Left in the pool26")
        last = list(saved(folder))[-1]
        page.keyboard.press("u")
        expect(page.locator(".status")).to_have_text("Took back fear.")
        page.get_by_role("button", name="sadness").click()
        expect(page.locator(".status")).to_have_text("Saved sadness.")
        assert saved(folder)[last] == "sadness" and not faults
