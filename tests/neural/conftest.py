from importlib.util import find_spec

import pytest

from semo_av.errors import InputError
from semo_av.measuring import pool, tasks
from semo_av.voice.neural.checkpoints import find_checkpoint


@pytest.fixture(scope="session")
def extra():
    if not (find_spec("torch") and find_spec("transformers")):
        pytest.skip('the neural extra is absent; pip install ".[neural]"')


@pytest.fixture(scope="session")
def tiny(extra):
    """The smallest Whisper's name."""
    try:
        return find_checkpoint("openai/whisper-tiny").name
    except InputError as error:
        pytest.skip(str(error))


@pytest.fixture
def no_workers(monkeypatch):
    """Measure in this process, which has already paid for importing torch."""
    monkeypatch.setattr(pool.Pool, "run", lambda self, task, cancelled: tasks.perform(task, lambda: None))
    monkeypatch.setattr(pool, "_cores", lambda: 1)
