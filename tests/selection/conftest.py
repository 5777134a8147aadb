import pytest

from tests.support.study import write_study


@pytest.fixture(scope="package")
def recordings(tmp_path_factory):
    return write_study(tmp_path_factory.mktemp("study"), takes=2)


@pytest.fixture
def study(recordings):
    return recordings.copy()


@pytest.fixture
def run(cli, tmp_path):
    """Run a command on a manifest's rows, in a folder of its own. Gives the outcome and the output's path."""

    def command(name, rows, output, *options, status=0):
        rows.to_csv(tmp_path / "manifest.csv", index=False)
        outcome = cli(name, tmp_path / "manifest.csv", "-o", tmp_path / output, "--jobs", 1, *options)
        assert outcome.status == status, outcome.err
        return outcome, tmp_path / output

    return command
