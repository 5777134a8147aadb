import json

import numpy as np
import pympi
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from semo_av.errors import UsageError
from semo_av.formats.annotations import Annotation
from semo_av.outputs.agreement import compare, read_verdicts

timelines = st.lists(st.tuples(st.integers(1, 9), st.sampled_from(["anger", "fear", "neutral", ""])), min_size=2)


def annotations(timeline):
    ends = np.cumsum([length for length, _ in timeline]) / 10
    return [Annotation(a, b, text) for a, b, (_, text) in zip([0, *ends], ends, timeline, strict=False) if text]


@given(timelines, timelines)
def test_kappa_is_cohen_s_on_a_fine_grid(first, second):
    ticks = [[text for length, text in timeline for _ in range(length)] for timeline in (first, second)]
    pairs = [pair for pair in zip(*ticks, strict=False) if all(pair)]
    assume(len({text for pair in pairs for text in pair}) > 1)
    agreement = compare(annotations(first), annotations(second))
    assert agreement.kappa == pytest.approx(cohen_kappa_score(*zip(*pairs, strict=True)))
    assert agreement.seconds.sum() == pytest.approx(len(pairs) / 10)


def test_kappa_is_undefined_where_nothing_varies():
    assert compare([Annotation(0, 2, "fear")], [Annotation(1, 3, "Afraid")]).kappa is None


@pytest.fixture
def files(tmp_path):
    rows = ["a.mp4,,1,0,4,neutral", "a.mp4,,1,4,8,happiness", "a.mp4,,2,0,8,sadness"]
    (tmp_path / "segments.csv").write_text("\n".join(["path,person,track,start_s,end_s,emotion", *rows]))
    document = pympi.Eaf()
    for start_ms, end_ms, text in ((1000, 3000, "Neutral"), (3000, 7000, "Happy"), (7000, 10_000, "laugh")):
        document.add_annotation("default", start_ms, end_ms, text)
    document.to_file(tmp_path / "coder.eaf")
    return tmp_path, tmp_path / "coder.eaf"


def test_the_command_gives_the_kappa_worked_out_by_hand(cli, files):
    found = json.loads(cli("agreement", *files, "--track", 1, "--map", "laugh=happy", "--json").out)
    assert (found["labels"], found["seconds"]) == (["happiness", "neutral"], [[4, 1], [0, 2]])
    assert found["kappa"] == pytest.approx((6 / 7 - 26 / 49) / (1 - 26 / 49))
    assert (found["uncoded_s"], found["coder_only_s"]) == (1, 2)
    outcome = cli("agreement", *files, "--track", 1, "--map", "laugh=happy", "--gaps", "neutral")
    assert outcome.out.startswith("kappa 0.750; the same label in 87.5% of 8.0 s") and not outcome.err


def test_the_command_says_what_it_cannot_match(cli, files, tmp_path):
    assert "never gives 'laugh'" in cli("agreement", *files, "--track", 1).err
    outcome = cli("agreement", *files)
    assert outcome.status == 2 and "--track 1, --track 2" in outcome.err
    (tmp_path / "late.csv").write_text("start,end,label\n1000,2000,fear\n")
    outcome = cli("agreement", files[0], tmp_path / "late.csv", "--track", 1)
    assert outcome.status == 1 and "late.csv: there is no time that both" in outcome.err


@pytest.mark.parametrize(("modality", "tier"), [("both", "emotion"), ("voice", "voice")])
def test_results_agree_with_their_own_export(cli, saved, modality, tier):
    outcome = cli("agreement", saved.parent, saved / "segments.eaf", "--tier", tier, "--modality", modality, "--json")
    assert json.loads(outcome.out)["kappa"] == pytest.approx(1, abs=0.002)


def test_a_voice_off_camera_is_another_person(tmp_path):
    table = tmp_path / "segments.csv"
    table.write_text("path,track,speaker,row,start_s,end_s,emotion\na,1,1,1,0,2,fear\na,,2,1,2,3,anger\n")
    with pytest.raises(UsageError, match="several people; choose from: --track 1, --voice-track 2"):
        read_verdicts(table, "emotion")
    assert read_verdicts(table, "emotion", voice_track=2)[0] == [(2, 3, "anger")]
    assert read_verdicts(table, "emotion", track=1)[0] == [(0, 2, "fear")]
