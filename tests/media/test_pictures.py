from pathlib import Path

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image

from semo_av.errors import InputError
from semo_av.media.discovery import find_recordings
from semo_av.media.info import Damage
from semo_av.media.probe import probe
from semo_av.media.video import read_frames
from tests.support.media import card


def read(path):
    return [frame.rgb() for frame in read_frames(probe(path))]


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


@pytest.mark.parametrize(
    ("tag", "stored"),
    [(1, card()), (2, card()[:, ::-1]), (3, np.rot90(card(), 2)), (6, np.rot90(card())), (8, np.rot90(card(), -1))],
)
def test_exif_orientation_is_applied(tag, stored, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = tag
    Image.fromarray(stored).save(tmp_path / "a.JPG", exif=exif, quality=98)
    assert np.abs(read(tmp_path / "a.JPG")[0].astype(int) - card()).mean() < 1.5


GREY = card()[..., 0]
BGR = card()[..., ::-1]


@pytest.mark.parametrize("suffix", [".png", ".tif"])
@pytest.mark.parametrize(
    ("stored", "expected"),
    [
        (np.dstack([BGR, np.full_like(GREY, 255)]), card()),
        (BGR.astype(np.uint16) * 257, card()),
        (GREY, np.dstack([GREY] * 3)),
        (GREY.astype(np.uint16) * 257, np.dstack([GREY] * 3)),
        (GREY.astype(np.uint16) * 16, np.dstack([GREY] * 3)),
    ],
    ids=["alpha", "16-bit colour", "grey", "16-bit grey", "12-bit grey"],
)
def test_depths_and_channels(stored, expected, suffix, tmp_path):
    cv2.imwrite(str(tmp_path / f"a{suffix}"), stored)
    np.testing.assert_allclose(read(tmp_path / f"a{suffix}")[0].astype(int), expected, atol=1)


def test_what_is_transparent_is_not_seen(tmp_path):
    Image.fromarray(np.dstack([card(), np.zeros_like(GREY)])).save(tmp_path / "a.png")
    assert (read(tmp_path / "a.png")[0] == 255).all()


@pytest.mark.parametrize("pattern", ["{}.png", "frame {} left.PNG", "S005_001_{:08}.png"])
def test_a_sequence_is_read_in_the_order_of_its_numbers(pattern, tmp_path):
    for number in (1, 2, 10):
        Image.fromarray(card(number)).save(tmp_path / pattern.format(number))
    touch(tmp_path, ".DS_Store", "._1.png", "Thumbs.db", "S005_001_00000011_emotion.txt", "cover.jpg")

    assert find_recordings(tmp_path) == [tmp_path]
    frames = list(read_frames(probe(tmp_path), fps=1))
    assert [frame.time_s for frame in frames] == pytest.approx([0, 1 / 30, 2 / 30], abs=1e-6)
    assert np.array_equal([frame.rgb() for frame in frames], [card(1), card(2), card(10)])


def test_a_bad_picture_in_a_sequence_is_counted_as_lost(tmp_path):
    for number in (1, 3):
        Image.fromarray(card(number)).save(tmp_path / f"{number}.png")
    touch(tmp_path, "2.png")
    damage = Damage()
    assert [frame.time_s for frame in read_frames(probe(tmp_path), damage=damage)] == [0, 0.066667]
    assert damage.lost_s == pytest.approx(1 / 30)


def test_folders_are_searched_in_natural_order(tmp_path):
    recordings = ["ck/S005/001", "p2/A.MP4", "p2/b.wav", "p10/a.mov", "stills/ann1.png", "stills/bo2.png"]
    touch(tmp_path, *recordings[1:], "ck/S005/001/1.png", "ck/S005/001/2.png")
    touch(tmp_path, "p2/.DS_Store", "p2/._A.MP4", "notes.txt", "__MACOSX/a.mp4", "$RECYCLE.BIN/a.mp4")
    touch(tmp_path, "out/a/analysis.json", "out/a/overlay.mp4", "p10/analysis.json")
    assert find_recordings(tmp_path) == [tmp_path / name for name in recordings]


def test_a_folder_that_cannot_be_listed_does_not_stop_the_others(tmp_path, monkeypatch):
    def iterdir(folder, listed=Path.iterdir):
        if folder.name == "locked":
            raise PermissionError(13, "Permission denied")
        return listed(folder)

    touch(tmp_path, "locked/a.wav", "open/b.wav")
    monkeypatch.setattr(Path, "iterdir", iterdir)
    assert find_recordings(tmp_path) == [tmp_path / "locked", tmp_path / "open" / "b.wav"]
    with pytest.raises(InputError, match="locked: Permission denied"):
        probe(tmp_path / "locked")


def test_a_loop_of_links_is_searched_once(tmp_path):
    touch(tmp_path, "a/talk.wav")
    try:
        (tmp_path / "a" / "up").symlink_to(tmp_path)
    except OSError:
        pytest.skip("links need a privilege here")
    assert find_recordings(tmp_path) == [tmp_path / "a" / "talk.wav"]


def test_a_folder_with_no_recordings_is_refused(tmp_path):
    touch(tmp_path, "notes.txt")
    with pytest.raises(InputError, match="holds no video"):
        find_recordings(tmp_path)


@pytest.mark.parametrize("name", ["a.HEIC", "a.avif"])
def test_a_phones_picture_is_found_and_read_upright(name, tmp_path):
    pillow_heif.register_heif_opener()
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(card())).save(tmp_path / name, exif=exif.tobytes(), quality=95)
    [path] = find_recordings(tmp_path)
    assert np.abs(read(path)[0].astype(int) - card()).mean() < 3
    path.write_bytes(path.read_bytes()[:-200])
    with pytest.raises(InputError, match=name):
        read(path)


def test_media_that_a_folder_does_not_give_is_counted(tmp_path):
    frames = [f"clip/{number}.png" for number in range(3)]
    touch(tmp_path, "a.wav", "b.gif", "raw/c.CR2", "notes.txt", "clip/cover.jpg", *frames)
    notes = []
    assert find_recordings(tmp_path, notes.append) == [tmp_path / "a.wav", tmp_path / "clip"]
    assert "3 files that look like media were skipped (b.gif, clip/cover.jpg, raw/c.CR2)" in notes[0]
    with pytest.raises(InputError, match=r"1 file that looks like media was skipped \(c.CR2\)"):
        find_recordings(tmp_path / "raw")
