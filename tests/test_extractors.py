"""What happens to the cache, and to stored models, norms and baselines, when an extractor changes."""

import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import semo_av
from semo_av.baseline.calibration import Calibration
from semo_av.extractor import Extractor, Redefined
from semo_av.measuring import tasks
from semo_av.measuring.measurements import Request
from semo_av.measuring.passes import EXTRACTORS, Pass, face_pass, sound_passes
from semo_av.media.info import MediaInfo
from semo_av.models.neural.stored import SHIPPED
from semo_av.sources.registry import load_sources, save_sources
from semo_av.voice.extract import measure_voice
from semo_av.voice.extractors import VOICE_FEATURES
from tests.support.voice import in_a_room, silence, speech

CHANGED = Extractor(
    "x", 3, "utterance", ("a", "b", "c", "b_before"), redefined={"b": Redefined(2, "b_before"), "c": Redefined(3)}
)


@pytest.fixture(scope="module")
def sound():
    return in_a_room(silence(0.3), speech())


@pytest.mark.parametrize("change", [{"version": 99}, {"columns": ("another",)}, {"libraries": ("pytest",)}])
@pytest.mark.parametrize("name", [name for name, one in EXTRACTORS.items() if one.always])
def test_any_change_of_a_declaration_leaves_the_old_cache_entries_unused(tmp_path, name, change):
    info = MediaInfo(tmp_path, "video", 1.0, 64, 64, 10.0, channels=1)
    request = Request(tmp_path, voices=2)
    passes = face_pass(request, info), *sound_passes(request, info, None)
    [work] = (one for one in passes if EXTRACTORS[name] in one.extractors)
    changed = Pass(work.name, tuple(replace(one, **change) if one.name == name else one for one in work.extractors))
    assert len({tasks.entry_name(tasks.chunk_task(one, info, (0, 1))) for one in (work, changed)}) == 2


@pytest.mark.parametrize(("version", "expected"), [(1, [0, 3, None]), (2, [0, 1, None]), (3, [0, 1, 2])])
def test_a_redefined_column_is_read_where_its_old_meaning_went_or_not_at_all(version, expected):
    for name, position in zip("abc", expected, strict=True):
        if position is None:
            with pytest.raises(ValueError, match=f"does not measure '{name}'"):
                CHANGED.positions([name], version)
        else:
            assert CHANGED.positions([name], version) == [position]


@given(st.permutations(["a", "b", "c", "gone"]))
def test_stored_rows_are_read_by_name_and_never_under_a_new_meaning(names):
    stored = np.array([[{"a": 1.0, "b": 2.0, "c": 3.0, "gone": 4.0}[name] for name in names]])
    np.testing.assert_array_equal(CHANGED.rearranged(stored, names, 1), [[1, np.nan, np.nan, 2]])


def test_a_baseline_states_its_versions_and_keeps_every_value(sound, tmp_path):
    voice, path = measure_voice([sound]), tmp_path / "baseline.json"
    Calibration(None, voice, person="P01").save(path)
    loaded = Calibration.load(path)
    assert (loaded.person, json.loads(path.read_text())["versions"]["features"]) == ("P01", VOICE_FEATURES.version)
    np.testing.assert_array_equal(loaded.voice.features, voice.features)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda entry: entry["needs"]["features"]["columns"].__setitem__(40, "gone"), "does not measure 'gone'"),
        (lambda entry: entry["needs"]["features"].update(version=99), "a later release"),
        (lambda entry: entry.update(kind="posture_model"), "no source 'posture_model'"),
    ],
)
def test_a_model_that_needs_what_this_release_lacks_is_refused(sound, tmp_path, edit, cause):
    save_sources(load_sources(SHIPPED / "voice"), tmp_path)
    document = json.loads((tmp_path / "model.json").read_text())
    edit(document["sources"][0])
    (tmp_path / "model.json").write_text(json.dumps(document))
    with pytest.raises(semo_av.InputError, match=cause):
        semo_av.analyze_samples(sound, 16_000, model=tmp_path)
