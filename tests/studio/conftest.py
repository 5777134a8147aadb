import shutil

import pytest

from tests.support.media import demo_scene, write_media
from tests.support.people import scene
from tests.support.studio import DEMO, PATIENCE_S, at_30_fps, chromium, fake_devices, running_studio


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


@pytest.fixture(scope="session")
def trio_file(tmp_path_factory):
    """A silent video: one face on the left throughout, a blue one in the middle, and later a green one on the right."""
    pictures = []
    for index, image in enumerate(demo_scene(3, 7)[0][::2]):
        other = (image[:, ::-1, ::-1], 215, 0, 0.55) if index < 22 else (image[:, :, [1, 0, 2]], 430, 130, 0.55)
        pictures.append(scene((640, 360), (image, 0, 60, 0.55), *([] if 22 <= index < 28 else [other])))
    return write_media(tmp_path_factory.mktemp("trio") / "trio.mp4", pictures, video={"fps": 12})


@pytest.fixture
def trio(client, trio_file):
    shutil.copy(trio_file, client.folder)
    return client.analyze("trio.mp4")


@pytest.fixture(scope="session")
def camera_flags(tmp_path_factory):
    """The camera shows a talking smile, whenever it is looked at."""
    images, samples = demo_scene(3.8, 6.0)
    return fake_devices(tmp_path_factory.mktemp("devices"), at_30_fps(images), samples)


@pytest.fixture(scope="module")
def browser(camera_flags):
    """Playwright's event loop would stay in the way of other modules' tests, so each module closes it."""
    with chromium(camera_flags) as launched:
        yield launched


@pytest.fixture
def visit(browser, client):
    """Opens a page of the studio, and afterwards checks that it raised no error and asked nothing of the network."""
    contexts, faults, origins = [], [], []

    def open_page(name, permissions=(), studio=client.studio):
        """Each is in a browser profile of its own."""
        context = browser.new_context(permissions=permissions)
        contexts.append(context), origins.append(studio.origin)
        context.set_default_timeout(1000 * PATIENCE_S)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("request", lambda request: request.url.startswith(tuple(origins)) or faults.append(request.url))
        page = context.new_page()
        page.goto(studio.address(name))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
