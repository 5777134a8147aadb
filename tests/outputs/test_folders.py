import json
import os
import shutil
import sys
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest

import semo_av
from semo_av.formats.storage import whole_file, write_text
from semo_av.outputs.folders import recording_folders
from semo_av.rules.loading import locate
from tests.support.media import DEMO
from tests.support.studio import running_studio


def test_a_summary_outlives_its_recordings(cli, tmp_path):
    recording, out = Path(shutil.copy(DEMO, tmp_path)), tmp_path / "out"
    command = ("analyze", recording, "-o", out, "--modality", "voice", "--no-report", "--jobs", 1)
    assert cli(*command).status == 0
    summary = (out / "summary.csv").read_bytes()
    recording.unlink()
    assert cli(*command).status == 1
    assert (out / "summary.kept-1.csv").read_bytes() == summary


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_a_name_that_is_not_utf8_does_not_stop_the_run(tmp_path):
    recording = Path(shutil.copy(DEMO, tmp_path / os.fsdecode(b"caf\xe9.mp4")))
    analysis = semo_av.analyze(recording, modality="voice", jobs=1)
    semo_av.save(analysis, tmp_path / "out", export="elan,textgrid,vtt,parquet")
    assert pd.read_csv(tmp_path / "out" / "summary.csv")["status"].tolist() == ["ok"]
    record = json.loads((tmp_path / "out" / "caf_" / "analysis.json").read_bytes())
    assert recording.samefile(tmp_path / "out" / "caf_" / record["recording"]["location"])
    assert analysis.summary["status"].tolist() == ["ok"]


@pytest.mark.parametrize(("output", "link"), [("ada-l/study/out", "../../demo.mp4"), ("drive", "~/study/demo.mp4")])
def test_results_do_not_spell_the_users_folder(cli, tmp_path, monkeypatch, output, link):
    study = tmp_path / "ada-l" / "study"
    shutil.copytree(locate("thesis"), study / "rules")
    shutil.copy(DEMO, study)
    (study / "own.csv").write_text("start,end\n3.4,6.2\n")
    monkeypatch.chdir(study)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(study.parent))
    options = ["--neutral", study / "demo.mp4", "--segments", study / "own.csv", "--rules", study / "rules"]
    outcome = cli("analyze", "demo.mp4", "-o", tmp_path / output, "--export", "elan,textgrid,vtt", *options)
    spelling = [file.name for file in (tmp_path / output).rglob("*.*") if b"ada-l" in file.read_bytes()]
    # ELAN knows no "~". Its link must lead to the recording, and the user is told where that takes the folder's name.
    assert (spelling, "name your home folder" in outcome.err) == (
        (["segments.eaf"], True) if "~" in link else ([], False)
    )
    media = ElementTree.parse(tmp_path / output / "demo" / "segments.eaf").find("HEADER/MEDIA_DESCRIPTOR")
    assert (tmp_path / output / "demo" / media.get("RELATIVE_MEDIA_URL")).samefile(study / "demo.mp4")
    assert json.loads((tmp_path / output / "demo" / "analysis.json").read_bytes())["recording"]["location"] == link
    with running_studio(tmp_path) as client:
        assert client.post("review/show", results=f"{output}/demo")["media"] == "ada-l/study/demo.mp4"


def test_folders_have_names_that_windows_and_macos_keep_apart(tmp_path):
    names = ["con.wav", "x" * 59 + " y.wav", "a/\xe9.wav", "b/e\u0301.wav"]
    control, long, *accented = (folder.name for folder in recording_folders(tmp_path, map(Path, names)).values())
    assert (control, long) == ("con_", "x" * 59)
    assert len({name.removeprefix("\xe9-") for name in accented if name.startswith("\xe9-")}) == 2


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_a_private_file_stays_private_when_it_is_replaced(tmp_path):
    (path := tmp_path / "labels.csv").touch(mode=0o600)
    write_text(path, "new")
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"new", 0o600)


def test_a_failed_write_names_the_file_that_was_meant(tmp_path):
    with pytest.raises(FileNotFoundError) as error, whole_file(tmp_path / "summary.csv"):
        pass
    assert error.value.filename == str(tmp_path / "summary.csv")
