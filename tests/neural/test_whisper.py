"""The voice model on Whisper's encoder, with the smallest Whisper and a synthetic study."""

import json
import shutil

import numpy as np
import pandas as pd
import pytest
from scipy.io import wavfile

import semo_av
from semo_av.cli.main import main
from semo_av.errors import InputError, UsageError
from semo_av.models.neural.head import WhisperHead
from semo_av.models.neural.stored import SHIPPED
from semo_av.voice.neural.checkpoints import find_checkpoint
from tests.support.study import RATE, run_evaluation, vowels, write_study


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return write_study(tmp_path_factory.mktemp("study"), takes=2).query("person < '05'")


@pytest.fixture(scope="module")
def model(tiny, study, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    study.to_csv(folder / "study.csv", index=False)
    options = ["--model", "whisper", "--encoder", tiny, "--jobs", "1"]
    with pytest.raises(SystemExit, match="0"):
        main(["train", str(folder / "study.csv"), "-o", str(folder / "model"), *options])
    return folder / "model"


def speech(*styles):
    random = np.random.default_rng(9)
    return np.concatenate([np.pad(vowels(150, style, random), 4000) for style in styles])


def test_the_layers_are_those_of_the_librarys_encoder(tiny):
    import torch
    from transformers import WhisperFeatureExtractor, WhisperModel

    from semo_av.voice.neural.encoder import Encoder

    samples, folder = np.resize(speech("anger"), 30 * RATE), find_checkpoint(tiny).folder
    features = WhisperFeatureExtractor()(samples, sampling_rate=RATE, return_tensors="pt").input_features
    with torch.no_grad():
        theirs = WhisperModel.from_pretrained(folder).encoder(features, output_hidden_states=True).hidden_states[2]
    encoder = Encoder(tiny, 2)
    *_, (ours, _) = encoder.layers(encoder.log_mel(samples))
    np.testing.assert_allclose(ours, theirs[0], atol=2e-3)
    np.testing.assert_allclose(encoder.pooled(samples[:RATE]), encoder.pooled(samples[:RATE] / 50), atol=2e-3)


def test_pytorch_gives_what_numpy_gives_on_the_gpu_if_there_is_one(tiny):
    from semo_av.voice.neural.device import find_gpu
    from semo_av.voice.neural.encoder import Encoder

    plain, tensors = (Encoder(tiny, 3, device).pooled(speech("anger")) for device in (None, find_gpu() or "cpu"))
    np.testing.assert_allclose(tensors, plain, atol=1e-3)


def test_a_trained_head_names_a_new_voices_emotions_and_has_its_line_in_an_exact_explanation(cli, model, tmp_path):
    wavfile.write(tmp_path / "new.wav", RATE, speech("sadness", "anger", "neutral"))
    assert cli("analyze", tmp_path / "new.wav", "-o", tmp_path / "out", "--model", model, "--jobs", 1).status == 0
    record = json.loads(next(tmp_path.glob("out/*/analysis.json")).read_bytes())
    segments = record["tracks"][0]["segments"]
    assert [segment["emotion"] for segment in segments] == ["sadness", "anger", "neutral"]
    for segment in segments:
        assert sum(reason["contribution"] for reason in segment["reasons"]) == pytest.approx(segment["score"])
        [line] = (reason for reason in segment["reasons"] if reason["source"] == "whisper_model")
        assert line["contribution"] > 0
    assert "whisper_model" in record["hashes"]
    assert record["settings"]["encoder"].startswith("openai/whisper-tiny")


def test_chunks_of_a_file_give_what_one_pass_over_its_samples_gives(model, tmp_path, no_workers):
    samples = np.r_[np.zeros(17 * RATE, np.float32), speech("anger", "sadness", "neutral"), np.zeros(19 * RATE)]
    wavfile.write(tmp_path / "long.wav", RATE, samples.astype(np.float32))
    both = semo_av.analyze(tmp_path / "long.wav", model=model), semo_av.analyze_samples(samples, RATE, model=model)
    lines = [analysis.reasons.query("source == 'whisper_model'")["contribution"] for analysis in both]
    assert len(lines[0]) == 3
    np.testing.assert_allclose(*lines, atol=0.01)


def test_a_given_neutral_range_moves_the_heads_scores(model, tmp_path, no_workers):
    wavfile.write(tmp_path / "new.wav", RATE, speech("neutral", "neutral", "sadness"))
    reasons = [
        semo_av.analyze(tmp_path / "new.wav", model=model, baseline="population", neutral=neutral).reasons
        for neutral in (None, "0-3.8")
    ]
    assert len({table.query("source == 'whisper_model'")["contribution"].iloc[-1] for table in reasons}) == 2


def test_evaluate_fits_the_head_inside_folds(cli, tiny, model, study, tmp_path):
    options = ["--train", "--folds", 2, "--model", "whisper", "--encoder", tiny]
    metrics = run_evaluation(cli, tmp_path, study, *options)[0]
    assert metrics["conditions"]["whisper_model"]["uar"] > 0.85
    shuffled = study.assign(emotion=np.random.default_rng(0).permutation(study["emotion"]))
    assert run_evaluation(cli, tmp_path, shuffled, *options)[0]["conditions"]["whisper_model"]["uar"] < 0.6


def test_the_encoder_loads_from_a_folder_and_other_weights_are_refused(tiny, model, study, tmp_path, no_workers):
    folder, clip = shutil.copytree(find_checkpoint(tiny).folder, tmp_path / "copy"), study["path"][0]
    pd.testing.assert_frame_equal(*(semo_av.analyze(clip, model=model, encoder=at).summary for at in (folder, None)))
    with pytest.raises(InputError, match="trained on other weights, those of openai/whisper-small"):
        semo_av.analyze(clip, model="whisper", encoder=folder)
    (folder / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(InputError, match=r"model\.safetensors: not Whisper's weights"):
        semo_av.analyze(clip, model=model, encoder=folder)


def test_a_model_that_cannot_be_fetched_says_how_to_bring_it(extra, study, monkeypatch):
    def offline(*names, **options):
        raise ConnectionError("no network")

    monkeypatch.setattr("huggingface_hub.snapshot_download", offline)
    with pytest.raises(InputError, match=r"no network.*hf download someone/whisper --local-dir"):
        semo_av.analyze(study["path"][0], model="whisper", encoder="someone/whisper")


@pytest.mark.parametrize("options", [{"encoder": "x"}, {"language": "en"}, {"model": "dual-encoder"}])
def test_options_that_would_do_nothing_are_refused(study, options):
    with pytest.raises(UsageError, match=r"goe?s? with|is shipped"):
        semo_av.analyze(study["path"][0], **options)


def test_the_shipped_head_knows_the_seven_emotions():
    head = WhisperHead.load(SHIPPED / "whisper")
    assert (head.emotions, head.encoder) == (semo_av.emotions.EMOTIONS, "openai/whisper-small")
