from pathlib import Path

import pandas as pd
import pytest

from semo_av.training.corpus_names import recognise

MANIFESTS = Path(__file__).parents[2] / "data_manifests"


def lay_out(root, *names):
    for name in names:
        name, _, text = name.partition(":")
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text or "x")
    return root


@pytest.fixture
def manifest(cli, tmp_path):
    def run(corpus, root, *options):
        outcome = cli("manifest", corpus, root, "-o", tmp_path / "out.csv", "--relative", "--overwrite", *options)
        assert outcome.status == 0, outcome.err
        return pd.read_csv(tmp_path / "out.csv", dtype=str, keep_default_na=False)

    return run


@pytest.mark.parametrize(
    ("corpus", "name", "expected"),
    [
        ("emodb", "wav/08b02Lb.WAV", {"person": "08", "emotion": "boredom", "sex": "female"}),
        ("crema-d", "AudioMP3/1040_ITH_SAD_X.mp3", {"person": "1040", "emotion": "sadness", "level": ""}),
        ("ravdess", "Actor_12/01-02-06-01-02-01-12.mp4", {"emotion": "fear", "vocal": "song", "medium": "video"}),
        ("banglaser", "Actor 15/01-01-04-02-03-01-15.wav", {"person": "15", "emotion": "surprise", "sex": "male"}),
        ("javanese", "07-02-03_01.mp4", {"person": "07", "emotion": "happiness"}),
        ("london", "smiling_front/002_08.jpg", {"person": "002", "emotion": "happiness"}),
    ],
)
def test_names_are_read_and_strays_ignored(manifest, tmp_path, corpus, name, expected):
    root = lay_out(tmp_path / "corpus", name, ".DS_Store", "notes.txt", "intro.wav", f"__MACOSX/{name}")
    [row] = manifest(corpus, root).to_dict("records")
    assert row.items() >= (expected | {"path": name, "corpus": corpus}).items()


def test_a_take_in_several_formats_is_listed_once(manifest, tmp_path):
    takes = ["AudioMP3/1001_DFA_ANG_XX.mp3", "AudioWAV/1001_DFA_ANG_XX.wav", "VideoFlash/1001_DFA_ANG_XX.flv"]
    people = 'VideoDemographics.csv:"ActorID","Age","Sex","Race","Ethnicity"\n1001,51,"Male","Asian","Not Hispanic"'
    root = lay_out(tmp_path / "crema", *takes, people)
    assert manifest("crema-d", root)["path"].tolist() == [takes[2]]
    assert manifest("crema-d", root, "--where", "medium=audio")["path"].tolist() == [takes[1]]
    assert manifest("crema-d", root / "AudioWAV")["race"].tolist() == ["asian"]
    root = lay_out(tmp_path / "ravdess", "02-01-03-01-01-01-01.mp4", "01-01-03-01-01-01-01.mp4")
    assert manifest("ravdess", root)["medium"].tolist() == ["video"]


def test_cohn_kanade_in_each_layout(manifest, tmp_path):
    def frames(folder, key):
        return [f"{folder}/{key.replace('_', '/')}/{key}_{number:08}.png" for number in (1, 11)]

    root = lay_out(
        tmp_path / "ck",
        *frames("cohn-kanade-images", "S005_001"),
        "Emotion/S005/001/S005_001_00000011_emotion.txt:   3.0000000e+00\n",
        *frames("cohn-kanade-images", "S010_002"),
        "cohn-kanade-images/S010/002/S010_002_00000011_emotion.txt:7",
        *frames("cohn-kanade", "S010_002"),
        *frames("cohn-kanade", "S011_001"),
    )
    assert manifest("ckplus", root).to_numpy().tolist() == [
        ["cohn-kanade-images/S005/001", "S005", "disgust", "first", "ckplus"],
        ["cohn-kanade-images/S010/002", "S010", "surprise", "first", "ckplus"],
        ["cohn-kanade/S011/001", "S011", "", "first", "ckplus"],
    ]
    assert manifest("ckplus", root / "cohn-kanade-images")["emotion"].tolist() == ["disgust", "surprise"]


def test_folders_hold_stills_clips_and_sequences(manifest, tmp_path):
    names = ["Happy/p1.jpg", "Happy/p2.jpg", "sad/p1 take.wav", "sad/p3/1.png", "sad/p3/2.png", "loose p9.wav"]
    table = manifest("folders", lay_out(tmp_path / "study", *names), "--person", r"p(\d)")
    assert table.to_numpy().tolist() == [
        ["Happy/p1.jpg", "1", "happiness"],
        ["Happy/p2.jpg", "2", "happiness"],
        ["sad/p1 take.wav", "1", "sadness"],
        ["sad/p3", "3", "sadness"],
    ]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["emdb"], 2, "did you mean 'emodb'"),
        (["ravdess"], 1, "named or laid out as in 'ravdess'"),
        (["emodb", "--where", "sx=male"], 2, "no column 'sx'; it has path, person, emotion, sex"),
        (["emodb", "--where", "sex=mael"], 2, "did you mean 'male'"),
        (["emodb", "--person", "(x"], 2, "not a regular expression"),
        (["ckplus"], 1, "_emotion.txt: a Cohn-Kanade label is one whole number"),
    ],
)
def test_mistakes_are_named(cli, tmp_path, arguments, status, message):
    sequence = ["S001_001_1.png", "S001_001_2.png", "S001_001_2_emotion.txt:-1"]
    root = lay_out(tmp_path / "corpus", "03a01Fa.wav", *(f"S001/{name}" for name in sequence))
    outcome = cli("manifest", arguments[0], root, *arguments[1:], "-o", tmp_path / "out.csv")
    assert (outcome.status, message in outcome.err) == (status, True), outcome.err
    assert not (tmp_path / "out.csv").exists()


def test_an_edited_manifest_is_not_overwritten(cli, tmp_path):
    command = ("manifest", "emodb", lay_out(tmp_path / "corpus", "03a01Fa.wav"), "-o", tmp_path / "out.csv")
    assert [cli(*command).status, cli(*command).status] == [0, 0]
    (tmp_path / "out.csv").write_text("path,notes\n")
    assert "--overwrite" in cli(*command).err
    assert (tmp_path / "out.csv").read_text() == "path,notes\n"


@pytest.mark.parametrize("corpus", ["emodb", "crema-d", "banglaser", "ravdess", "javanese", "london"])
def test_the_committed_manifests_are_current(manifest, data, corpus):
    options = ["--where", "medium=audio"] if corpus == "crema-d" else []
    committed = pd.read_csv(MANIFESTS / f"{corpus}.csv", dtype=str, keep_default_na=False)
    pd.testing.assert_frame_equal(manifest(corpus, data / corpus, *options), committed)


def test_a_name_that_fits_two_corpora_goes_by_its_company():
    shared = Path("03-01-03-02-01-01-05.wav")
    assert recognise([shared, Path("mine.wav")]) == [("ravdess", "05"), None]
    assert recognise([shared, Path("03-01-03-02-03-01-30.wav")]) == [("banglaser", "05"), ("banglaser", "30")]
