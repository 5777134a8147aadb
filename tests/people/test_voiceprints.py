import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from semo_av.people.voices import Stretches
from semo_av.voice.voiceprints import SHIPPED, WIDTH, Voiceprints, embed


def textbook_lstm(mel):
    with np.load(SHIPPED / "encoder.npz") as stored:
        weights = {name: stored[name].astype(float) for name in stored}
    for n in range(3):
        hidden, cell, outputs = np.zeros(WIDTH), np.zeros(WIDTH), []
        for frame in mel:
            gates = frame @ weights[f"input{n}"] + hidden @ weights[f"recurrent{n}"] + weights[f"bias{n}"]
            write, keep, show, new = gates.reshape(4, -1)
            cell = expit(2 * keep) * cell + expit(2 * write) * np.tanh(new)
            outputs.append(hidden := expit(2 * show) * np.tanh(cell))
        mel = outputs
    vector = np.maximum(hidden @ weights["output"] + weights["output_bias"], 0)
    return vector / np.linalg.norm(vector)


def test_stretches_of_any_length_side_by_side_give_what_the_formula_does():
    mels = [np.random.default_rng(length).exponential(0.02, (length, 40)) for length in (12, 30, 5)]
    np.testing.assert_allclose(embed(mels), list(map(textbook_lstm, mels)), atol=1e-4)


@given(st.integers(1, 30), st.sampled_from([None, 1, 2, 5]), st.booleans())
def test_any_voiceprints_get_voices_numbered_in_order(count, voices, identical):
    vectors = np.random.default_rng(count).random((1 if identical else count, WIDTH)) * np.ones((count, 1)) / 9
    found = Stretches(Voiceprints(np.arange(count) * 1.5, np.arange(count) * 1.5 + 1, vectors)).voices(voices)
    assert list(dict.fromkeys(found.tolist())) == list(range(found.max() + 1))
    assert found.max() < (voices or 1)
