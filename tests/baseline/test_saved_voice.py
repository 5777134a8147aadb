import json

import numpy as np
import pytest

from semo_av.analysis.method import SHIPPED_MODEL
from semo_av.baseline.calibration import Calibration
from semo_av.models.voice_classifier import VoiceClassifier
from semo_av.voice.extract import measure_voice
from tests.support.voice import in_a_room, silence, speech


def test_a_baseline_from_another_release_keeps_its_cues_and_does_not_mislead_the_model(tmp_path):
    voice, path = measure_voice([in_a_room(silence(0.3), speech())]), tmp_path / "baseline.json"
    model = VoiceClassifier.load(SHIPPED_MODEL)
    Calibration(None, voice).save(path)
    assert model.adapt(Calibration.load(path).voice.features, neutral=True).trust > 0

    document = json.loads(path.read_text())
    document["voice"]["features_version"] = 0
    path.write_text(json.dumps(document))
    older = Calibration.load(path).voice
    assert np.asarray(older.cues) == pytest.approx(voice.cues)
    assert model.adapt(older.features, neutral=True).trust == 0
