import shutil

import pytest

from tests.support.media import demo_scene, write_media
from tests.support.studio import DEMO, running_studio


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    """The demo, and a manifest of three synthetic people: its sentences at three gains."""
    folder = tmp_path_factory.mktemp("study")
    shutil.copy(DEMO, folder)
    samples, rows = demo_scene(0, 12)[1], ["path,person,emotion,start,end"]
    for person, gain in (("low", 0.25), ("middle", 0.5), ("high", 1.0)):
        write_media(folder / f"{person}.flac", samples=gain * samples)
        for emotion, start_s, end_s in (("neutral", 0, 3.4), ("happiness", 3.4, 6.2), ("sadness", 8.6, 10.8)):
            rows.append(f"{person}.flac,{person},{emotion},{start_s},{end_s}")
    (folder / "labelled.csv").write_text("\n".join(rows))
    return folder


@pytest.fixture
def client(study, tmp_path):
    """A studio on its own copy of the study, beside a file that it must never reach."""
    shutil.copytree(study, tmp_path / "study")
    shutil.copy(DEMO, tmp_path / "private.mp4")
    with running_studio(tmp_path / "study") as running:
        yield running
