"""The head's mathematics, on made-up layers whose structure is known. It needs no torch."""

from types import SimpleNamespace

import numpy as np
import pytest

from semo_av.errors import InputError
from semo_av.models.neural import head_training
from semo_av.models.neural.head import WhisperHead
from semo_av.models.neural.head_training import Takes, train_head
from tests.support.voice import ASSUMED

EMOTIONS = np.array(["anger", "neutral", "sadness"])
CHECKPOINT = SimpleNamespace(name="made-up", middle_layers=range(5, 10), fingerprint=lambda: "f")


def speakers(seed, people, emotions=EMOTIONS):
    """Only the last three layers know the emotion, and each voice is itself offset toward some emotions."""
    random, shifts = np.random.default_rng(seed), np.random.default_rng(0).normal(0, 0.35, (3, 3, 40))
    person, emotion = np.divmod(np.arange(people * 24), 24)
    emotion %= len(emotions)
    layers = random.normal(size=(len(person), 5, 40))
    layers[:, 2:] += np.tensordot(np.eye(3)[emotion] + random.normal(0, 0.5, (people, 3))[person], shifts, 1)
    count = len(person)
    return Takes.of(
        layers, np.full(count, 2.0), emotions[emotion], person.astype(str), np.arange(count), np.full(count, "")
    )


@pytest.fixture(scope="module")
def head():
    return train_head(speakers(1, 12), CHECKPOINT)


def scores(head, takes, *, adapted):
    own = [takes.layers[takes.person == person] for person in np.unique(takes.person)]
    adaptations = [head.adapt(one[: 24 * adapted], np.full(24 * adapted, 2.0), ASSUMED, neutral=False) for one in own]
    return np.vstack([head.log_scores(*pair) for pair in zip(own, adaptations, strict=True)])


def test_it_finds_the_telling_layers_is_calibrated_and_gains_from_knowing_a_voice(head):
    test = speakers(2, 30)
    single, adapted = (scores(head, test, adapted=adapted) for adapted in (False, True))
    right = [np.mean(EMOTIONS[found.argmax(axis=1)] == test.emotion) for found in (single, adapted)]
    assert head.layers == (7, 8, 9)
    assert 0.65 < right[0] < right[1] - 0.1
    assert np.exp(single.max(axis=1)).mean() == pytest.approx(right[0], abs=0.08)


def test_one_emotion_throughout_is_not_adapted_away(head):
    test = speakers(3, 30, EMOTIONS[:1])
    assert np.mean(scores(head, test, adapted=True).argmax(axis=1) == 0) > 0.65


def test_held_out_scores_are_those_of_a_fit_without_the_person():
    takes = speakers(4, 4)
    x, targets = takes.layers[:, 2].astype(float), head_training._targets(takes, EMOTIONS)
    held_out = head_training._ridge(x @ x.T, targets, takes, 0.2)[1]
    rest = takes.person != 0
    weights = np.linalg.solve(x[rest].T @ x[rest] + 0.2 * np.eye(40), x[rest].T @ targets[rest])
    np.testing.assert_allclose(held_out[~rest], x[~rest] @ weights, atol=1e-4)


def test_two_emotions_from_two_people_are_enough():
    takes = speakers(5, 2, EMOTIONS[:2])
    assert (
        np.mean(EMOTIONS[scores(train_head(takes, CHECKPOINT), takes, adapted=True).argmax(1)] == takes.emotion) > 0.8
    )


def test_saving_keeps_the_scores_and_damage_is_named(head, tmp_path):
    head.save(tmp_path)
    test = speakers(6, 1)
    np.testing.assert_allclose(*(scores(one, test, adapted=True) for one in (head, WhisperHead.load(tmp_path))))
    arrays = tmp_path / "whisper_model.npz"
    for damage in (arrays.read_bytes()[:500], b""):
        arrays.write_bytes(damage)
        with pytest.raises(InputError, match=r"whisper_model\.npz: the model is damaged"):
            WhisperHead.load(tmp_path)
    np.savez(arrays, centre=np.array([print], object))
    with pytest.raises(InputError, match="damaged"):
        WhisperHead.load(tmp_path)
