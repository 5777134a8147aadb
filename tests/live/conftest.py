import pytest

from tests.support.media import RATE, demo_scene


class Scene:
    """The demo's first 6.2 s, at 5 frames a second: neutral with a sentence, then from 3.4 s a smile with another."""

    fps = 5

    def __init__(self):
        images, self.samples = demo_scene(0, 6.2)
        self.images = images[:: 25 // self.fps]

    def play(self, session, *, face=True, voice=True, shift_s=0.0):
        for index, (image, block) in enumerate(zip(self.images, self.samples.reshape(31, -1), strict=True)):
            if face:
                session.add_frame(image, shift_s + index / self.fps)
            if voice:
                session.add_samples(block, RATE, shift_s + index / self.fps)


@pytest.fixture(scope="session")
def scene():
    return Scene()
