import os
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from semo_av.cli.main import main

ROOT = Path(__file__).parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SEMO_AV_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def data():
    """The folder of public corpora. Tests that need it are skipped where it is absent."""
    folder = Path(os.environ.get("SEMO_AV_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("the corpora are absent; set SEMO_AV_DATA")
    return folder.resolve()


@dataclass
class Outcome:
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capfd):
    """Run the semo-av command in this process: `cli("rules", "check", folder)`."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Outcome(stop.value.code, *capfd.readouterr())

    return run
