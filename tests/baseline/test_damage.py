import json

import numpy as np
import pytest

from semo_av.analysis.method import load_method
from semo_av.baseline.calibration import Calibration
from semo_av.face.catalog import MEASURE_NAMES
from semo_av.voice.extractors import VOICE_CUES
from tests.support.media import DEMO


@pytest.mark.parametrize("number", ["9" * 400, "1e999", "1e300"])
def test_a_baseline_with_an_impossible_number_is_named(cli, tmp_path, number):
    Calibration(np.full(len(MEASURE_NAMES), 0.125), None).save(path := tmp_path / "p01.json")
    path.write_text(path.read_text().replace("0.125", number, 1))
    outcome = cli("analyze", DEMO, "--neutral", path, "--modality", "voice", "-o", tmp_path / "out", "--jobs", 1)
    assert outcome.status == 1 and f"{path}: " in outcome.err


@pytest.mark.parametrize("variance", [10**400, -1], ids=["huge", "negative"])
def test_norms_with_an_impossible_number_are_named(cli, tmp_path, variance):
    load_method(model="none").voice_norms.save(path := tmp_path / "voice_norms.json", VOICE_CUES)
    document = json.loads(path.read_text())
    document["between"][0][0] = variance
    path.write_text(json.dumps(document))
    outcome = cli("analyze", DEMO, "--model", tmp_path, "-o", tmp_path / "out")
    assert outcome.status == 1 and f"{path}: " in outcome.err
