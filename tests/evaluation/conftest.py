from functools import partial

import pytest

from tests.support.study import run_evaluation, write_study


@pytest.fixture(scope="package")
def recordings(tmp_path_factory):
    return write_study(tmp_path_factory.mktemp("study"))


@pytest.fixture
def study(recordings):
    return recordings.copy()


@pytest.fixture
def evaluate(cli, tmp_path):
    return partial(run_evaluation, cli, tmp_path)
