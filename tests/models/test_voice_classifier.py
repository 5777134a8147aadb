"""On simulated features: emotions shift a few of them, and each person has an offset of their own."""

import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from semo_av.emotions import EMOTIONS
from semo_av.errors import InputError
from semo_av.models.neural.stored import SHIPPED
from semo_av.models.voice_classifier import FILE_NAME, PITCH, VOICED_S, VoiceClassifier
from semo_av.models.voice_network import VoiceNetwork
from semo_av.models.voice_training import train_voice_classifier
from semo_av.voice.extract import measure_voice
from semo_av.voice.families import FAMILIES, family_shares
from semo_av.voice.features import FEATURE_NAMES, MODEL_FEATURES
from tests.support.voice import ASSUMED, in_a_room, silence, speech

NAMES = np.array(["anger", "happiness", "neutral", "sadness"])
PATTERNS = np.random.default_rng(0).normal(size=(4, len(FEATURE_NAMES)))
BALANCED = np.arange(32) % 4


def speak(person, emotions):
    """Odd people have high voices. A person's offset lies along the emotions' own directions."""
    random = np.random.default_rng(person)
    hidden = 3 * np.eye(4)[emotions] + random.normal(0, 0.9, 4) + random.normal(0, 0.9, (len(emotions), 4))
    features = 0.3 * hidden @ PATTERNS + random.normal(size=(len(emotions), len(FEATURE_NAMES)))
    features[:, PITCH] = 12 * (person % 2) + random.normal(0, 1, len(emotions)) + 4 * (emotions == 0)
    features[:, VOICED_S] = random.uniform(1, 2, len(emotions))
    return features.astype(np.float32)


def train(people, emotions=BALANCED, **options):
    features = np.vstack([speak(person, emotions) for person in range(people)])
    who = np.repeat(np.arange(people), len(emotions)).astype(str)
    labels = np.tile(NAMES[emotions], people)
    return train_voice_classifier(features, labels, who, range(len(who)), ["simulated"] * len(who), **options)


@pytest.fixture(scope="module")
def model():
    return train(24)


def test_it_learns_from_copies_to_ignore_what_a_format_changes(model):
    """The format adds a different amount of seeming anger to each take, in half of the features."""

    def resaved(features):
        amounts = np.random.default_rng(1).normal(2, 1, (len(features), 1))
        return features + amounts * PATTERNS[0] * (np.arange(len(FEATURE_NAMES)) > len(FEATURE_NAMES) / 2)

    others, new = speak(50, np.tile(BALANCED, 3)), np.vstack([speak(person, BALANCED) for person in range(100, 110)])
    kept = []
    for one in (model, train(24, copies=(others, resaved(others)))):
        clean, poor = (one.log_scores(rows, one.unadapted).argmax(axis=1) for rows in (new, resaved(new)))
        assert np.mean(clean == np.tile(BALANCED, 10)) > 0.75
        kept.append(np.mean(clean == poor))
    assert kept[0] < 0.8 and kept[1] > 0.95


def judge(model, emotions, baseline):
    """Whether each of 40 new people's utterances is called right, and with what confidence."""
    scores = []
    for person in range(100, 140):
        features = speak(person, np.r_[emotions, [2] * 6])
        own, neutral = features[:-6], features[-6:]
        heard = {"none": own[:0], "own": own, "neutral": neutral}[baseline]
        scores.append(model.log_scores(own, model.adapt(heard, ASSUMED, neutral=baseline == "neutral")))
    return np.argmax(scores, axis=2) == emotions, np.exp(np.max(scores, axis=2))


@pytest.mark.parametrize("baseline", ["none", "own", "neutral"])
def test_confidence_on_new_people_is_earned(model, baseline):
    right, confidence = judge(model, BALANCED, baseline)
    assert right.mean() > 0.8
    assert confidence.mean() == pytest.approx(right.mean(), abs=0.05)


@pytest.mark.parametrize(
    ("emotions", "baseline", "least_gain"),
    [
        (BALANCED, "own", 0.05),
        (BALANCED, "neutral", 0.03),
        (np.r_[[2] * 24, 0, 1, 3, 0, 1, 3], "own", 0.03),
        (np.full(30, 0), "own", 0),
        (np.full(300, 2), "own", 0),
    ],
    ids=["varied", "given", "mostly neutral", "one emotion", "long and neutral"],
)
def test_a_baseline_helps_or_does_no_harm(model, emotions, baseline, least_gain):
    assert judge(model, emotions, baseline)[0].mean() >= judge(model, emotions, "none")[0].mean() + least_gain


@pytest.mark.parametrize("family", FAMILIES)
def test_an_emotion_that_lies_in_one_family_of_cues_is_put_down_to_it(model, family):
    shares, own = family_shares(FEATURE_NAMES), speak(100, np.full(12, 2))
    moved = own + 3 * (PATTERNS[1] - PATTERNS[2]) * (shares[:, FAMILIES.index(family)] == 1)
    moved[:, [PITCH, VOICED_S]] = own[:, [PITCH, VOICED_S]]
    adaptation = model.adapt(own, ASSUMED, neutral=True)
    before, after = (model.shared_scores(rows, adaptation, shares) @ [0, 1, -1, 0] for rows in (own, moved))
    gains = (after - before).mean(axis=0)
    assert gains[FAMILIES.index(family)] > 0.8 * np.abs(gains).sum()


@pytest.fixture(scope="module")
def shipped():
    return VoiceClassifier.load(SHIPPED / "voice")


@settings(max_examples=10)
@given(seed=st.integers(0, 1000), count=st.integers(1, 12), spread=st.floats(0, 5), neutral=st.booleans())
def test_the_families_add_up_to_the_score_against_chance(shipped, seed, count, spread, neutral):
    random, projection = np.random.default_rng(seed), shipped.projection
    features = projection.centre + spread * projection.scale * random.normal(size=(count, len(projection.scale)))
    features[:, VOICED_S], features[:, 100:200] = 1.5, np.nan
    adaptation = shipped.adapt(features, ASSUMED, neutral=neutral)
    total = shipped.shared_scores(features, adaptation, family_shares(MODEL_FEATURES)).sum(axis=1)
    assert np.exp(total).mean(axis=1) == pytest.approx(1)
    assert total == pytest.approx(shipped.log_scores(features, adaptation) + np.log(len(EMOTIONS)), abs=1e-4)


@pytest.mark.parametrize(
    ("name", "families"),
    [
        ("pitch_p85", {"pitch"}),
        ("hps_pitch_mean", {"pitch"}),
        ("effort", {"loudness"}),
        ("level_modulation_5hz", {"timing"}),
        ("voiced_share", {"timing"}),
        ("h1_h2_voiced_mean", {"voice quality"}),
        ("mfcc3_voiced_mean", {"spectrum"}),
        ("level_with_pitch", {"loudness", "pitch"}),
        ("egemaps_F0semitoneFrom27.5Hz_sma3nz_amean", {"pitch"}),
        ("is13_jitterLocal_sma_amean", {"voice quality"}),
    ],
)
def test_a_feature_belongs_to_the_family_of_its_contours(name, families):
    assert set(np.compress(family_shares((name,))[0] > 0, FAMILIES)) == families


def test_the_voice_group_follows_the_person_not_the_emotion(model):
    assert model.groups.pitch_st == pytest.approx([0, 12], abs=0.7)
    assert model.adapt(speak(100, np.full(8, 0)), ASSUMED).groups[0] > 0.95
    assert model.adapt(speak(101, np.full(8, 3)), ASSUMED).groups[1] > 0.95


def test_plain_mixtures_have_no_skew(model):
    assert model.known.components[0][0].skews.any()
    assert not train(3, skew=False).known.components[0][0].skews.any()


def test_two_recordings_each_from_two_people_train_and_one_person_does_not():
    small = train(2, np.arange(2))
    assert np.isfinite(small.log_scores(speak(5, BALANCED), small.adapt(speak(5, BALANCED), ASSUMED))).all()
    with pytest.raises(InputError, match="two people"):
        train(1)


def test_a_saved_model_scores_the_same(model, tmp_path):
    model.save(tmp_path)
    loaded, features = VoiceClassifier.load(tmp_path), speak(100, BALANCED)
    assert loaded.trained_on == model.trained_on
    assert loaded.log_scores(features, loaded.adapt(features, ASSUMED)) == pytest.approx(
        model.log_scores(features, model.adapt(features, ASSUMED)), abs=1e-4
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [({"format_version": 3}, "upgrade"), ({"known": None}, "damaged"), ({"emotions": ["anger"]}, "damaged")],
)
def test_an_unusable_model_is_refused_by_name(model, tmp_path, change, message):
    model.save(tmp_path)
    path = tmp_path / FILE_NAME
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(InputError, match=f"{FILE_NAME}.*{message}"):
        VoiceClassifier.load(tmp_path)


def test_the_shipped_model_is_small_and_from_the_corpora_that_allow_it(shipped):
    assert shipped.emotions == EMOTIONS
    assert set(shipped.trained_on) == {"banglaser", "crema-d", "emodb", "librispeech"}
    assert sum(path.stat().st_size for path in (SHIPPED / "voice").iterdir()) < 5e6


def test_the_shipped_model_hears_arousal_in_pitch_and_effort(shipped):
    """It would not if the features had drifted from those that it was trained on."""
    voices = speech((110, 130, 110, 120, 90), tilt=1.6), speech((220, 330, 240, 310, 180), tilt=0.2)
    features = np.vstack([measure_voice([in_a_room(silence(0.3), voice, noise=3e-4)]).features for voice in voices])
    features = features[:, : len(MODEL_FEATURES)]
    chances = np.exp(shipped.log_scores(features, shipped.unadapted))
    subdued = chances[:, [EMOTIONS.index("neutral"), EMOTIONS.index("sadness")]].sum(axis=1)
    assert subdued[0] > 1.5 * subdued[1]


def test_the_network_has_its_say_in_what_a_held_emotion_adds(model):
    features, units = speak(100, np.full(12, 0)), 3
    outputs = np.vstack([np.zeros((units, 4)), [5, 0, 0, 0]])
    inputs = np.zeros((features.shape[1], units))
    network = VoiceNetwork(inputs, np.zeros(units), outputs, np.zeros((4, units)), np.array(9.0))
    without, joined = (replace(model, network=one).adapt(features, ASSUMED).held_scores for one in (None, network))
    assert joined[0] > without[0] + 0.1
    assert joined[1:] == pytest.approx(without[1:])
