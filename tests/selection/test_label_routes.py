"""The Label page, through its routes."""

import shutil
from pathlib import Path

import pytest

from semo_av.formats.manifest import read_manifest
from tests.support.studio import Refused, running_studio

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
            for item in client.post("label/round", pool="pool.csv", emotions=",".join(EMOTIONS))["items"]:
                assert item["media"] not in given
                given[item["media"]] = truth[item["media"]] if given else ""
                client.post("label/answer", pool="pool.csv", row=item["row"], emotion=given[item["media"]])
                assert saved(folder) == given
    with running_studio(folder) as client:
        opened = client.post("label/open", pool="pool.csv")
        assert (opened["left"], opened["skipped"], sum(opened["counts"].values())) == (16, 1, 19)
        items = client.post("label/round", pool="pool.csv", emotions=",".join(EMOTIONS))["items"]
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


def test_a_part_labelled_pool_is_counted_truly_and_its_labels_reach_the_file(folder, study):
    def open_with(labels):
        rows = [f"clips/take{row}.wav,a,{label}" for row, label in enumerate(labels)]
        (folder / "pool.csv").write_text("\n".join(["path,person,emotion", *rows]))
        return client.post("label/open", pool="pool.csv")

    with running_studio(folder) as client:
        assert open_with(["anger", "fear", "", ""])["in_file"] == 0
        tally = client.post("label/answer", pool="pool.csv", row=2, emotion="anger")
        assert [tally[name] for name in ("counts", "from_pool", "in_file", "left")] == [{"anger": 1}, 2, 3, 1]
        open_with(["anger", "neutral", "", ""])
        client.post("label/answer", pool="pool.csv", row=3, emotion="sadness")
        assert list(saved(folder).values()) == ["anger", "neutral", "anger", "sadness"]
        assert [client.post("label/undo", pool="pool.csv")["was"] for _ in range(2)] == ["sadness", "anger"]
        with pytest.raises(Refused, match="nothing to undo"):
            client.post("label/undo", pool="pool.csv")
