"""Default settings, through the whole product. Only the poor-sound clips are of people who trained the model."""

import numpy as np
import pytest

import semo_av
from semo_av.media.audio import read_samples
from semo_av.media.probe import probe
from semo_av.voice.families import WORDING
from tests.support.voice import RATE_HZ, in_a_room, silence, speech

NEGATIVE = ["anger", "disgust", "fear", "sadness"]


def heard(*paths):
    parts = [np.concatenate([*read_samples(probe(path)), silence(0.8)]) for path in paths]
    return semo_av.analyze_samples(np.concatenate(parts), RATE_HZ)


def share(segments, emotions):
    return np.average(segments["emotion"].isin(emotions), weights=segments["end_s"] - segments["start_s"])


def test_the_voice_model_gives_its_reasons_by_family_of_cue():
    analysis = semo_av.analyze_samples(in_a_room(silence(0.3), speech(), silence(0.5)), RATE_HZ)
    assert set(analysis.reasons.query("source == 'voice_model'")["text"]) == set(WORDING)


def test_a_faint_second_voice_takes_away_the_certainty():
    near, far = speech((110, 100), seconds=1, syllables=4), speech((260, 240), seconds=1, syllables=4)
    alone, together = (
        semo_av.analyze_samples(in_a_room(silence(0.3), near, silence(0.1), other, silence(0.5)), RATE_HZ)
        for other in (near / 6, far / 6)
    )
    assert together.summary["certain"].item() == 0
    evidence = [one.reasons.query("source == 'voice_model'")["contribution"].abs().sum() for one in (alone, together)]
    assert evidence[1] < 0.5 * evidence[0]


def test_meetings_are_mostly_neutral(data):
    segments = semo_av.analyze(sorted((data / "ami").glob("*.opus")), jobs=1).segments
    assert share(segments, NEGATIVE) <= 0.12


def test_real_anger_is_still_heard(data):
    verdicts = [heard(path).summary["emotion"].item() for path in sorted((data / "urdu").glob("*_A*"))[::3]]
    assert verdicts.count("anger") >= 0.7 * len(verdicts)


def test_someone_who_is_angry_throughout_is_angry(data):
    clips = sorted((data / "ravdess" / "Actor_01").glob("03-01-05-*"))
    assert heard(*clips).summary["emotion"].item() == "anger"


@pytest.mark.parametrize("fault", ["tv15", "whisper", "child"])
def test_poor_sound_invents_no_emotion(data, fault):
    verdicts = semo_av.analyze(sorted((data / "faults" / "voices").glob(f"*_{fault}.flac")), jobs=1).summary
    assert len(verdicts) == 10
    assert set(verdicts["emotion"][verdicts["certain"].fillna(0) == 1]) <= {"neutral"}
