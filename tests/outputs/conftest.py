import itertools

import numpy as np
import pytest

import semo_av
from tests.support.media import DEMO, demo_scene, write_media
from tests.support.studio import CHROMIUM, chromium

QUIET = ("--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update")


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    subtitles = tmp_path_factory.mktemp("words") / "words.srt"
    subtitles.write_text("1\n00:00:04,000 --> 00:00:05,200\nWhat a day\n")
    return semo_av.analyze(DEMO, transcript=subtitles, jobs=1)


@pytest.fixture(scope="session")
def saved(demo, tmp_path_factory):
    """The demo's folder, with every export but the overlay."""
    folder = tmp_path_factory.mktemp("saved")
    semo_av.save(demo, folder, export="elan,textgrid,vtt,parquet", bins=2)
    return folder / "demo"


@pytest.fixture(scope="session")
def pair(tmp_path_factory):
    """Two faces side by side: the left one smiles and speaks, and the right one rests."""
    images, samples = demo_scene(2.6, 5.4)
    resting = demo_scene(2.2, 3.2)[0]  # A face that never moves would be taken for a photograph.
    others = itertools.cycle(resting + resting[::-1])
    both = [np.hstack([image, next(others)[:, ::-1]]) for image in images]
    return semo_av.analyze(write_media(tmp_path_factory.mktemp("pair") / "pair é.mp4", both, samples), jobs=1)


@pytest.fixture(scope="module")
def page():
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")
    with chromium(QUIET) as browser:
        yield browser.new_page()
