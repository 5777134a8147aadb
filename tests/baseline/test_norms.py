import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semo_av.baseline.norms import Norms
from semo_av.extractor import Extractor

SHIFTS = {"neutral": [0, 0, 0, 0], "happiness": [6, 0, 0, 0], "anger": [0, 6, 0, 0], "sadness": [0, 0, 6, 0]}
NEUTRAL = np.array([10.0, 20, 30, 40])


def person(rng, states, offset):
    return NEUTRAL + offset + np.array([SHIFTS[state] for state in states]) + rng.normal(0, 0.7, (len(states), 4))


@pytest.fixture(scope="module")
def norms():
    rng = np.random.default_rng(0)
    states = list(SHIFTS) * 5
    samples = np.vstack([person(rng, states, rng.normal(0, 1, 4)) for _ in range(200)])
    return Norms.fit("abcd", samples, np.repeat(np.arange(200), 20).astype(str), states * 200)


def test_fit_recovers_the_population(norms):
    assert norms.neutral == pytest.approx(NEUTRAL, abs=0.2)
    assert norms.shifts[norms.states.index("anger")] == pytest.approx(SHIFTS["anger"], abs=0.1)
    assert np.diag(norms.between) == pytest.approx(1, abs=0.25)


@pytest.mark.parametrize(
    "states",
    [list(SHIFTS) * 10, ["happiness"] * 40, ["neutral"] * 40, ["neutral"] * 32 + ["anger"] * 8],
    ids=["balanced", "one held emotion", "all neutral", "mostly neutral"],
)
@given(seed=st.integers(0, 1000))
def test_the_neutral_point_is_found_whatever_the_mix(norms, states, seed):
    rng = np.random.default_rng(seed)
    offset = rng.uniform(-1.5, 1.5, 4)
    assert norms.estimate(person(rng, states, offset)).centre == pytest.approx(NEUTRAL + offset, abs=0.5)


def test_more_material_leaves_less_doubt(norms):
    samples = person(np.random.default_rng(1), ["neutral"] * 30, 0)
    for locate in (norms.estimate, norms.calibrate):
        none, one, many = (locate(samples[:count]).doubt for count in (0, 1, 30))
        assert (none > one).all() and (one > many).all()


def test_a_measure_that_is_always_missing_does_not_spoil_the_others(norms):
    samples = person(np.random.default_rng(2), ["neutral"] * 30, 1)
    samples[:, 3] = np.nan
    assert norms.estimate(samples).centre[:3] == pytest.approx(NEUTRAL[:3] + 1, abs=0.4)


def test_saved_norms_open_unchanged(norms, tmp_path):
    extractor = Extractor("made up", 1, "utterance", tuple("abcd"))
    norms.save(tmp_path / "norms.json", extractor)
    assert Norms.load(tmp_path / "norms.json", extractor).to_dict() == norms.to_dict()
