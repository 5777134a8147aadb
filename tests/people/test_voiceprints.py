from itertools import product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from scripts.speaker_network import one_step
from semo_av.litert import Network
from semo_av.people.voices import Stretches
from semo_av.voice.voiceprints import BANDS, LANES, LAYERS, WIDTH, Voiceprints, embed


def textbook_lstm(state, frames):
    for n in range(LAYERS):
        hidden, cell, outputs = np.zeros(WIDTH), np.zeros(WIDTH), []
        for frame in frames:
            parts = (("ih", frame), ("hh", hidden))
            gates = sum(state[f"lstm.weight_{kind}_l{n}"] @ x + state[f"lstm.bias_{kind}_l{n}"] for kind, x in parts)
            write, keep, new, show = gates.reshape(4, -1)
            cell = expit(keep) * cell + expit(write) * np.tanh(new)
            outputs.append(hidden := expit(show) * np.tanh(cell))
        frames = outputs
    vector = np.maximum(state["linear.weight"] @ hidden + state["linear.bias"], 0)
    return vector / np.linalg.norm(vector)


def test_the_converted_network_gives_what_the_formula_does_for_stretches_of_any_length(monkeypatch):
    random, shapes = np.random.default_rng(0), {"linear.weight": (WIDTH, WIDTH), "linear.bias": WIDTH}
    for n, kind in product(range(LAYERS), ("ih", "hh")):
        shapes[f"lstm.weight_{kind}_l{n}"] = 4 * WIDTH, BANDS if (n, kind) == (0, "ih") else WIDTH
        shapes[f"lstm.bias_{kind}_l{n}"] = 4 * WIDTH
    state = {name: random.normal(0, 0.1, shape).astype(np.float32) for name, shape in shapes.items()}
    network = Network(one_step(state))
    monkeypatch.setattr("semo_av.voice.voiceprints._network", lambda: network)
    mels = [random.exponential(1, (length, BANDS)) for length in random.integers(1, 9, LANES + 3)]
    np.testing.assert_allclose(embed(mels), [textbook_lstm(state, mel) for mel in mels], atol=0.01)


@given(st.integers(1, 30), st.sampled_from([None, 1, 2, 5]), st.booleans())
def test_any_voiceprints_get_voices_numbered_in_order(count, voices, identical):
    vectors = np.random.default_rng(count).random((1 if identical else count, WIDTH)) * np.ones((count, 1)) / 9
    found = Stretches(Voiceprints(np.arange(count) * 1.5, np.arange(count) * 1.5 + 1, vectors)).voices(voices)
    assert list(dict.fromkeys(found.tolist())) == list(range(found.max() + 1))
    assert found.max() < (voices or 1)
