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


@pytest.mark.parametrize("number", [0, 17, 34])
def test_two_portraits_are_a_sequence_only_if_they_show_one_person(data, tmp_path, number):
    own, other = sorted((data / "london" / "smiling").glob("*.jpg"))[number : number + 2]
    shutil.copy(data / "london" / "neutral" / own.name, tmp_path / "1.jpg")
    shutil.copy(other, tmp_path / "2.jpg")
    with pytest.raises(semo_av.InputError, match="show different people"):
        semo_av.analyze(tmp_path, jobs=1)
    shutil.copy(own, tmp_path / "2.jpg")
    assert len(semo_av.analyze(tmp_path, jobs=1).summary) == 1
