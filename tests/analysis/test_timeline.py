"""Segments and fusion on made-up measurements, whose truth is known."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semo_av.analysis.method import load_method
from semo_av.analysis.reasons import explain
from semo_av.analysis.result import Analysis
from semo_av.batch.cases import cases_of
from semo_av.batch.run import interpret
from semo_av.face.catalog import MEASURE_NAMES
from semo_av.face.track import FaceTrack
from semo_av.formats.manifest import Trial
from semo_av.media.info import MediaInfo
from semo_av.people.speech import OFF_CAMERA
from semo_av.voice.catalog import CUE_NAMES
from semo_av.voice.measures import VoiceMeasures
from tests.support.casts import cast_of

RULES = """
remove: "*"
settings: {peak_floor: 0.5, peak_power: 3}
units: [{id: smile, when: {raw_mouth_width: {from: 0, to: 1}}}]
reliability: {face: {raw_face_width: {from: 0, to: 100}}}
fusion: {voice_rules: 2, face_rules: 1, hybrid_rules: 0.5}
rules:
  - {id: smile, emotion: happiness, when: {smile: 6}}
  - {id: rest, emotion: neutral, when: {smile: {is: absent, weight: 6}}}
  - {id: shout, emotion: anger, when: {raw_f1: {from: 0, to: 1, weight: 2}}}
  - {id: both, emotion: fear, when: {all: {smile: present, raw_f1: {from: 0, to: 1}}}}
"""
TIME_S = np.arange(200) / 10


@pytest.fixture(scope="module")
def method(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rules")
    (folder / "rules.yaml").write_text(RULES)
    return load_method(folder, "none")


def during(*spans):
    return sum((((start <= TIME_S) & (end > TIME_S)) for start, end in spans), np.zeros(len(TIME_S))).clip(0, 1)


def analyse(method, smile, speech=(), *, seen=TIME_S >= 0, speaker=0, width=100, faces=1, **trial):
    measures = np.zeros((len(TIME_S), len(MEASURE_NAMES)), np.float32)
    measures[:, [MEASURE_NAMES.index("mouth_width"), MEASURE_NAMES.index("face_width")]] = np.c_[
        smile, 0 * smile + width
    ]
    track = FaceTrack(TIME_S[seen], np.zeros((seen.sum(), 4)), measures[seen])
    none = vars(VoiceMeasures.concatenate([]))
    start_s, end_s = np.array(speech, float).reshape(-1, 2).T
    voice = replace(
        VoiceMeasures(**{name: np.ones((len(speech), *values.shape[1:])) for name, values in none.items()}),
        start_s=start_s,
        end_s=end_s,
        contour_time_s=start_s,
        cues=np.ones((len(speech), len(CUE_NAMES))),
    )
    info = MediaInfo(Path("made-up"), "video", 20.0, 100, 100, 10, 1)
    cast = cast_of(info, TIME_S, (track,) * faces, voice, np.full(len(speech), speaker))
    cases = cases_of(Trial(info.path, "made-up", **trial), cast, "both")
    return Analysis(tuple(interpret(cases, method, "population")))


def timeline(analysis):
    return [(row.start_s, row.end_s, row.emotion) for row in analysis.segments.itertuples()]


def test_segments_follow_the_face_and_the_speech(method):
    assert timeline(analyse(method, during((5, 9)), [(12, 15)])) == [
        (0, 5, "neutral"),
        (5, 9, "happiness"),
        (9, 12, "neutral"),
        (12, 15, "neutral"),
        (15, 20, "neutral"),
    ]


def test_twitches_and_short_pauses_make_no_segments(method):
    twitches = during(*((start, start + 0.35) for start in range(1, 19, 2)))
    assert timeline(analyse(method, twitches)) == [(0, 20, "neutral")]
    assert [row[:2] for row in timeline(analyse(method, during(), [(0.3, 9), (9.4, 19.6)]))] == [(0, 9.4), (9.4, 20)]


def with_rules(tmp_path, more, prior=None):
    (tmp_path / "rules.yaml").write_text(RULES + more)
    return load_method(tmp_path, "none", prior)


def test_a_long_verdict_is_not_the_emotion_that_comes_second_everywhere(tmp_path):
    method = with_rules(tmp_path, "  - {id: second, emotion: sadness, base: 5.7, when: {smile: 0}}")
    [row] = analyse(method, during((0, 11))).summary.itertuples()
    assert (row.emotion, row.share_sadness, row.certain) == ("happiness", 0, 0) and row.p_sadness < row.p_happiness


def test_a_long_verdict_has_the_timelines_probabilities_and_reasons_that_add_up(method):
    analysis = analyse(method, during((0, 4)))
    [row], verdict = analysis.summary.itertuples(), analysis.recordings[0].tracks[0].verdict
    assert (row.emotion, row.certain) == ("neutral", 1)
    assert (row.p_neutral, row.p_happiness) == pytest.approx((0.8, 0.2), abs=0.02)
    [reasons] = explain(verdict)
    assert sum(reason.contribution for reason in reasons) == pytest.approx(verdict.scores().max()) == pytest.approx(6)


EVERYDAY = "prior: {Neutral: 88, happy: 2}"
"""The five others get 2 too, so neutral leads each by 3.8 log units."""


@pytest.mark.parametrize(
    ("more", "asked", "prior", "emotion"),
    [
        ("", None, "balanced", "happiness"),
        ("", "everyday", "everyday", "neutral"),
        (EVERYDAY, None, "everyday", "neutral"),
        (EVERYDAY, "balanced", "balanced", "happiness"),
    ],
)
def test_the_prior_is_the_rule_sets_unless_one_is_asked_for(tmp_path, more, asked, prior, emotion):
    analysis = analyse(with_rules(tmp_path, more, asked), 0.53 * during((0, 20)))
    assert analysis.summary[["prior", "emotion"]].values.tolist() == [[prior, emotion]]
    [result] = analysis.recordings[0].tracks
    assert analysis.reasons.contribution.sum() == pytest.approx(result.judgement.scores().max())


@pytest.mark.parametrize(
    ("more", "smile", "width", "expected"),
    [
        ("", 1, 100, ("happiness", 1)),
        ("", 0.51, 100, ("happiness", 0)),  # A close call.
        ("", 1, 40, ("happiness", 0)),  # A face too small to trust.
        (EVERYDAY, 0, 100, ("neutral", 1)),
        (EVERYDAY, 0.68, 100, ("neutral", 0)),  # The prior alone.
    ],
)
def test_what_is_certain(tmp_path, more, smile, width, expected):
    analysis = analyse(with_rules(tmp_path, more), smile * during((0, 20)), width=width)
    for table in (analysis.summary, analysis.segments, analysis.frames):
        assert set(zip(table.emotion, table.certain, strict=True)) == {expected}


def test_the_prior_counts_more_with_a_face_and_rules_more_without_a_model(tmp_path):
    more = "peak_power: 3, prior_weight_with_face: 2, rules_alone_weight: 3"
    (tmp_path / "rules.yaml").write_text(RULES.replace("peak_power: 3", more) + EVERYDAY)
    analysis = analyse(load_method(tmp_path, "none"), during(), [(12, 13)], seen=TIME_S < 5)
    added = analysis.reasons.groupby(["emotion", "source"]).contribution.sum()
    assert added["neutral"].to_dict() == pytest.approx({"face_rules": 3 * 6, "prior": 2 * np.log(0.88 * 7)})
    assert added["anger"].to_dict() == pytest.approx({"voice_rules": 3 * 2, "prior": np.log(0.02 * 7)})


def test_an_emotion_that_fills_a_trial_is_not_rare_there_and_stays_so_in_the_next(tmp_path):
    method, mild = with_rules(tmp_path, EVERYDAY), 0.7 * during((0, 20))
    assert analyse(method, np.maximum(mild, during((0, 12)))).summary.share_happiness[0] == 1
    assert analyse(method, np.maximum(mild, during((0, 3)))).summary.share_happiness[0] == pytest.approx(0.15, abs=0.02)
    assert analyse(method, np.maximum(mild, during((0, 10))), start_s=10).summary.share_happiness[0] == 0


def test_an_emotion_that_only_face_rules_name_gets_nothing_from_sound_alone(method):
    row = analyse(method, during(), [(2, 5)], faces=0, speaker=OFF_CAMERA).summary.iloc[0]
    assert (row.emotion, row.p_happiness) == ("anger", 0) and row.p_sadness > 0.01


def test_speech_itself_is_not_given_as_a_sign_of_an_emotion(tmp_path):
    talk = "  - {id: talk, emotion: happiness, when: {speaking: {is: absent, weight: 9}}}"
    (tmp_path / "rules.yaml").write_text(RULES + talk)
    analysis = analyse(load_method(tmp_path, "none"), during((0, 20)))
    assert analysis.segments.why[0] == "smile"
    assert analysis.reasons.set_index("rule").text["talk"] == "starting score while not speaking"


def test_fusion_is_the_weighted_sum(method):
    [recording] = analyse(method, during((0, 20)), [(0, 20)], width=50).recordings
    scores = dict(zip(method.emotions, recording.tracks[0].verdict.scores()[0], strict=True))
    assert [scores[name] for name in ("happiness", "anger", "fear", "neutral")] == pytest.approx([3, 4, 0.25, 0])
    row = recording.segments.iloc[0]
    assert (row.emotion, row.voice_emotion, row.face_emotion, row.disagree) == ("anger", "anger", "happiness", 1)


def test_time_without_a_face_has_no_segment_and_lowers_coverage(method):
    analysis = analyse(method, during((0, 20)), seen=during((4, 10)) == 0)
    assert timeline(analysis) == [(0, 4, "happiness"), (10, 20, "happiness")]
    assert analysis.summary[["coverage", "face_coverage", "share_happiness"]].values.tolist() == [[0.7, 0.7, 1]]
    assert analysis.frames.query("4 <= time_s < 10")[["emotion", "unit_smile", "head_yaw"]].isna().all(axis=None)


def test_a_face_that_cannot_be_trusted_is_no_evidence(method):
    assert analyse(method, during((0, 20)), width=0).summary.status[0] == "no_evidence"


def test_speech_is_charged_to_its_speaker_alone(method):
    two = analyse(method, during(), [(2, 5)], speaker=1, faces=2).summary
    assert list(two.voice_emotion.fillna("")) == ["", "anger"]
    unseen = analyse(method, during(), [(2, 5)], speaker=OFF_CAMERA).summary
    assert (unseen.voice_coverage[0], unseen.off_camera_s[0]) == (0, 3)


def test_the_tail_of_earlier_speech_is_not_a_trials_evidence(method):
    assert analyse(method, during(), [(2, 5.2)], start_s=5, end_s=9).summary.voice_emotion.isna().all()


SPANS = st.lists(st.integers(0, 200), unique=True, max_size=12).map(
    lambda edges: (np.sort(edges)[: len(edges) // 2 * 2] / 10).reshape(-1, 2).tolist()
)


@given(SPANS, SPANS)
def test_segments_tile_the_time_and_only_speech_makes_a_short_one(method, smiles, speech):
    analysis = analyse(method, during(*smiles), speech)
    start_s, end_s = analysis.segments.start_s.to_numpy(), analysis.segments.end_s.to_numpy()
    assert (start_s[0], end_s[-1]) == (0, 20) and (start_s[1:] == end_s[:-1]).all()
    assert (analysis.segments.voice_coverage[end_s - start_s < 0.79] > 0).all()
    assert analysis.summary.filter(regex="^share_").sum(axis=1)[0] == pytest.approx(1, abs=1e-4)
