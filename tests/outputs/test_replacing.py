"""A second run into the same folder loses nothing."""

import errno
import os
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.io import wavfile

from semo_av.outputs import tables
from tests.support.study import RATE, vowels


@pytest.fixture
def run(cli, tmp_path):
    """Analyse one file in which two people speak in turn. It has been run once."""
    random = np.random.default_rng(0)
    wavfile.write(tmp_path / "both.wav", RATE, np.hstack([vowels(hz, "neutral", random) for hz in (110, 210)]))
    (tmp_path / "study.csv").write_text("path,person,start,end\nboth.wav,a,0,1.4\nboth.wav,b,1.4,2.8\n")

    def analyze(*options):
        return cli("analyze", tmp_path / "study.csv", "-o", tmp_path / "out", "--jobs", 1, *options)

    assert analyze().status == 0
    return analyze


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock"}


def test_a_run_of_one_person_keeps_the_others_results(run, tmp_path):
    assert run("--rules", "thesis").status == 0 and not list(tmp_path.rglob("*kept*"))
    outcome = run("--person", "a")
    assert "had people or trials that this run lacks; it is kept as summary.kept-1.csv" in outcome.err
    for table in (tmp_path / "out" / "summary.csv", tmp_path / "out" / "both" / "segments.csv"):
        assert set(pd.read_csv(table)["person"]) == {"a"}
        assert set(pd.read_csv(table.with_suffix(".kept-1.csv"))["person"]) == {"a", "b"}
    assert run().status == 0 and not list(tmp_path.rglob("*kept-2*"))


@pytest.mark.parametrize("held", ["summary.csv", "both/segments.csv", "both/report.html"])
def test_a_file_that_windows_holds_open_costs_no_other(run, tmp_path, monkeypatch, held):
    def unless_held(move):
        def attempt(*paths):
            if tmp_path / "out" / held in map(Path, paths):
                raise PermissionError(errno.EACCES, "It is being used by another process", str(paths[0]))
            return move(*paths)

        return attempt

    before = contents(tmp_path / "out")
    for name in ("rename", "replace", "unlink"):
        monkeypatch.setattr(os, name, unless_held(getattr(os, name)))
    outcome = run("--rules", "thesis")
    assert outcome.status == 1 and f"{tmp_path / 'out' / held}: " in outcome.err and "close it" in outcome.err
    assert contents(tmp_path / "out") == before


def test_a_full_disk_names_the_file_and_leaves_the_earlier_results(run, tmp_path, monkeypatch):
    def fill(*arguments):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    before = contents(tmp_path / "out")
    monkeypatch.setattr(tables.csv, "write_csv", fill)
    outcome = run("--rules", "thesis")
    assert outcome.err.strip().endswith(f": {os.strerror(errno.ENOSPC)}")
    assert Path(outcome.err.rpartition(": ")[0]) in before
    assert outcome.status == 1 and contents(tmp_path / "out") == before


def test_a_users_own_index_page_is_left_alone(run, tmp_path):
    assert run("--no-report").status == 0
    (tmp_path / "out" / "index.html").write_text("mine")
    outcome = run()
    assert outcome.status == 0 and "the study's report is left out" in outcome.err
    assert (tmp_path / "out" / "index.html").read_text() == "mine"


def test_a_run_that_was_killed_leaves_nothing_in_the_way(run, tmp_path):
    shutil.rmtree(folder := tmp_path / "out" / "both")
    folder.mkdir()
    (folder / ".semo-av-new.frames.csv").write_text("half")
    assert run().status == 0
    assert pd.read_csv(tmp_path / "out" / "summary.csv")["results"].tolist() == ["both", "both"]
    assert [path.name for path in folder.glob(".*")] == [".semo-av.json"]
