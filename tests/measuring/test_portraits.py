import shutil

import pytest

import semo_av


def test_numbered_portraits_of_strangers_are_not_taken_for_one_persons_sequence(data, tmp_path):
    portraits = sorted((data / "london" / "smiling").glob("*.jpg"))[:8]
    for portrait in portraits:
        shutil.copy(portrait, tmp_path)
    with pytest.raises(semo_av.InputError, match="show different people"):
        semo_av.analyze(tmp_path, jobs=1)
    for copy, look in zip(sorted(tmp_path.iterdir()), ["neutral"] + 7 * ["smiling"], strict=True):
        shutil.copy(data / "london" / look / portraits[0].name, copy)
    assert semo_av.analyze(tmp_path, jobs=1).summary["emotion"].tolist() == ["happiness"]
