import os
import shutil

import numpy as np
import pytest

from semo_av.errors import InputError, UsageError
from semo_av.measuring import cache as cache_module
from semo_av.measuring import pool
from semo_av.measuring.cache import Cache
from tests.support.measuring import assert_identical, measure, write_interview
from tests.support.media import write_media


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("SEMO_AV_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def work(monkeypatch):
    """The kind of each task that reaches a worker."""
    kinds, run_task = [], pool.run_task
    monkeypatch.setattr(pool, "run_task", lambda task, *rest: kinds.append(task["kind"]) or run_task(task, *rest))
    return kinds


def sound(path, level=0.0):
    return write_media(path, samples=np.full(800, level), audio={"codec": "pcm_s16le"})


def test_only_what_changed_is_measured_again(tmp_path, work):
    path = write_interview(tmp_path / "a.mp4", 1)
    [first] = measure(path)
    assert sorted(work) == ["face", "plan", "voice"]
    work.clear()
    assert_identical(first, *measure(shutil.copy(path, tmp_path / "copy.mp4")))
    assert work == []
    measure(path, fps=2)
    assert work == ["face"]


def test_a_file_is_hashed_once_until_it_changes(tmp_path, monkeypatch):
    monkeypatch.setattr(cache_module, "_SETTLED_NS", -1)
    path = sound(tmp_path / "a.wav")
    first = Cache().identify(path)
    with monkeypatch.context() as patch:
        patch.setattr(cache_module, "_hash", None)
        assert Cache().identify(path) == first

    before, other = path.stat(), sound(tmp_path / "b.wav", 0.5)
    os.utime(other, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert other.replace(path).stat().st_size == before.st_size
    assert Cache().identify(path).content_hash != first.content_hash


def test_a_file_that_changes_while_it_is_measured_is_not_cached(tmp_path, folder, monkeypatch):
    path, run_task = sound(tmp_path / "a.wav"), pool.run_task
    monkeypatch.setattr(pool, "run_task", lambda *arguments: sound(path, 0.5) and run_task(*arguments))
    os.utime(path, (0, 0))
    [outcome] = measure(path)
    assert isinstance(outcome, InputError) and "changed while" in str(outcome)
    assert not list(folder.rglob("*.npz"))


@pytest.mark.parametrize("spoil", [lambda content: b"", lambda content: content[:-99], lambda content: content[::-1]])
def test_a_damaged_entry_is_measured_again(spoil, tmp_path, folder, work):
    path = sound(tmp_path / "a.wav")
    [first] = measure(path)
    for file in [*folder.rglob("*.npz"), *folder.rglob("*.json")]:
        file.write_bytes(spoil(file.read_bytes()))
    assert_identical(first, *measure(path))
    assert work == ["plan", "voice"] * 2


@pytest.mark.skipif(os.name != "posix", reason="Windows keeps the user's own folders private")
def test_the_cache_is_private(tmp_path, folder):
    measure(sound(tmp_path / "a.wav"))
    assert {path.stat().st_mode & 0o077 for path in [Cache().folder, *folder.rglob("*.npz")]} == {0}


def test_with_no_cache_nothing_is_written(tmp_path, folder):
    measure(sound(tmp_path / "a.wav"), cache=False)
    assert not folder.exists()


def test_a_cache_that_cannot_be_written_does_not_stop_the_work(tmp_path, folder):
    folder.write_text("a file is in the way")
    [result] = measure(sound(tmp_path / "a.wav"))
    assert result.voice is not None and "not cached" in result.notes[0]
    assert str(tmp_path) not in result.notes[0]


def test_the_recordings_used_least_recently_make_room(tmp_path, monkeypatch):
    monkeypatch.setenv("SEMO_AV_CACHE_GB", "0.001")
    cache, sources = Cache(), []
    for number in range(8):
        sources.append(cache.identify(sound(tmp_path / f"{number}.wav", number / 10)))
        cache.store(sources[-1], "entry", bytes(300_000))
        os.utime(cache.folder / "content" / sources[-1].content_hash, (number, number))
        assert cache.load(sources[0], "entry")
        cache.trim()
        assert cache.usage().size_bytes <= 1e6
    assert [number for number, source in enumerate(sources) if cache.holds(source, "entry")] == [0, 6, 7]
    assert len(list(cache.folder.glob("paths/*"))) == 3


def test_a_senseless_limit_is_refused(monkeypatch):
    monkeypatch.setenv("SEMO_AV_CACHE_GB", "lots")
    with pytest.raises(UsageError, match="SEMO_AV_CACHE_GB"):
        Cache()


def test_forget_removes_every_version_of_a_recording_even_once_it_is_deleted(cli, tmp_path):
    path, other = tmp_path / "a.wav", sound(tmp_path / "b.wav", 0.9)
    measure(sound(path), other)
    measure(sound(path, 0.5), channel=1)
    Cache().store(Cache().identify(path), "from-an-older-release.npz", b"")
    path.unlink()

    assert cli("cache", "forget", path).out == "recordings removed from the cache: 2\n"

    assert [folder.name for folder in Cache().folder.glob("content/*")] == [Cache().identify(other).content_hash]


def test_forget_takes_a_person_of_a_manifest_with_their_neutral_recording(cli, tmp_path):
    paths = [sound(tmp_path / f"{name}.wav", level / 10) for level, name in enumerate(["a", "rest", "other"])]
    measure(*paths)
    (tmp_path / "study.csv").write_text("path,person,neutral\na.wav,007,rest.wav\na.wav,007,\nother.wav,008,\n")

    assert "did you mean '007'" in cli("cache", "forget", tmp_path / "study.csv", "--person", "07").err
    assert cli("cache", "forget", paths[2], "--person", "007").status == 2
    assert "cache: 2" in cli("cache", "forget", tmp_path / "study.csv", "--person", "007").out

    assert [folder.name for folder in Cache().folder.glob("content/*")] == [Cache().identify(paths[2]).content_hash]


def test_forget_follows_a_recording_that_was_moved(cli, tmp_path):
    measure(sound(tmp_path / "a.wav"))
    (tmp_path / "moved").mkdir()
    (tmp_path / "a.wav").rename(tmp_path / "moved" / "b.wav")
    assert cli("cache", "forget", tmp_path / "moved").status == 0
    assert Cache().usage().recordings == 0


@pytest.mark.parametrize("delete", [lambda path: path.unlink(), lambda path: shutil.rmtree(path.parent)])
def test_forget_covers_what_a_folder_used_to_hold(delete, cli, tmp_path):
    (tmp_path / "p1").mkdir()
    measure(sound(tmp_path / "p1" / "a.wav"), sound(tmp_path / "other.wav", 0.5))
    delete(tmp_path / "p1" / "a.wav")
    assert cli("cache", "forget", tmp_path / "p1").status == 0
    assert Cache().usage().recordings == 1


def test_forget_does_not_pass_over_a_mistyped_name(cli, tmp_path):
    outcome = cli("cache", "forget", tmp_path / "typo.wav")
    assert outcome.status == 1 and "typo.wav: no such file" in outcome.err


def test_clear_removes_only_our_own_files(cli, tmp_path, folder):
    measure(sound(tmp_path / "a.wav"))
    (folder / "thesis.docx").touch()
    assert "recordings: 1\n" in cli("cache", "info").out
    assert cli("cache", "clear").status == 0
    assert list(folder.iterdir()) == [folder / "thesis.docx"]
