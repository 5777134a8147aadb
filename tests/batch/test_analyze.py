"""The main job, through the command and through Python, on the synthetic demo."""

import json
import os
import re
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import semo_av
from semo_av.emotions import EMOTIONS
from semo_av.outputs.folders import locked
from tests.support.media import DEMO, cards, demo_scene, write_media

TRIALS = f"""path,person,emotion,start,end,neutral,condition,status
{DEMO},007,Happy,3.6,6,0-3,=1+1,enrolled
{DEMO},007,sad,6.4,8.4,0-3,jump,enrolled
"""


def read(path):
    return pd.read_csv(path, dtype={"person": str})


def manifest(folder, text):
    (folder / "study.csv").write_text(text, encoding="utf-8")
    return folder / "study.csv"


def scores(analysis):
    return analysis.summary.filter(regex="^p_").to_numpy()


@pytest.fixture(scope="module")
def speech():
    return demo_scene(3.0, 8.6)[1]


def test_the_command_writes_what_python_returns(cli, tmp_path):
    outcome = cli("analyze", DEMO, "-o", tmp_path)
    assert outcome.status == 0
    assert outcome.err == f"Results are in {tmp_path}\n"
    assert "happiness" in outcome.out and "0:00.0 - " in outcome.out
    analysis = semo_av.analyze(DEMO)
    for name, path in [("summary", "summary.csv"), ("segments", "demo/segments.csv"), ("frames", "demo/frames.csv")]:
        returned = getattr(analysis, name)
        written = pd.read_csv(tmp_path / path, dtype=returned.dtypes.to_dict())
        pd.testing.assert_frame_equal(written[returned.columns], returned)
    first = ["path", "person", "track", "status", "emotion", "confidence", "voice_emotion", "face_emotion"]
    assert list(analysis.summary.columns.drop("speaker")[:15]) == first + [f"p_{emotion}" for emotion in EMOTIONS]


def test_the_timeline_follows_the_demo():
    segments = semo_av.analyze(DEMO, modality="face", neutral=(0, 0.5), prior="balanced").segments
    assert list(segments.emotion) == ["neutral", "happiness", "surprise", "sadness"]
    assert list(segments.start_s) == pytest.approx([0.5, 3.4, 6.2, 8.6], abs=0.35)


@pytest.mark.parametrize("rules", ["default", "thesis"])
def test_reasons_add_up_to_the_score(cli, tmp_path, rules):
    cli("analyze", DEMO, "-o", tmp_path, "--rules", rules, "--no-report")
    [track] = json.loads((tmp_path / "demo" / "analysis.json").read_bytes())["tracks"]
    for judged in [track["verdict"], *track["segments"]]:
        assert sum(reason["contribution"] for reason in judged["reasons"]) == pytest.approx(judged["score"], abs=1e-9)
        assert judged["score"] == max(judged["scores"].values())
    odds = np.exp([[segment["scores"][emotion] for emotion in EMOTIONS] for segment in track["segments"]])
    written = read(tmp_path / "demo" / "segments.csv").filter(regex="^p_")
    np.testing.assert_allclose(written, odds / odds.sum(axis=1, keepdims=True), atol=1e-5)


def test_a_new_emotion_needs_no_code_and_no_decoding(tmp_path):
    semo_av.analyze(DEMO)
    (tmp_path / "lab.yaml").write_text(
        "extends: default\nemotions: [glee]\nrules: [{id: glee, emotion: glee, when: {lip corners raised: 200}}]"
    )
    script = (
        "import sys, semo_av; "
        "print(semo_av.analyze(sys.argv[1], rules=sys.argv[2], start=3.4, end=6.2).summary.emotion[0]);"
        "print({'av', 'cv2', 'sklearn', 'semo_av.measuring.worker'} & sys.modules.keys())"
    )
    done = subprocess.run([sys.executable, "-c", script, DEMO, tmp_path], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["glee", "set()"]


def test_each_modality_stands_alone():
    both, voice, face = (semo_av.analyze(DEMO, modality=name).summary.iloc[0] for name in ("both", "voice", "face"))
    assert (voice.emotion, face.emotion) == (both.voice_emotion, both.face_emotion)
    assert pd.isna([voice.face_emotion, voice.unit_su20, voice.blinks, face.voice_emotion, face.pitch_level]).all()


@pytest.mark.parametrize("rules", ["default", "thesis"])
def test_gain_does_not_change_the_verdict(speech, rules):
    loud, quiet = (semo_av.analyze_samples(speech * gain, 16_000, rules=rules) for gain in (1, 0.03))
    assert loud.summary.intensity[0] - quiet.summary.intensity[0] == pytest.approx(30.46, abs=0.1)
    assert scores(quiet) == pytest.approx(scores(loud), abs=0.01)


def test_integer_samples_read_as_floats_do(speech):
    whole = semo_av.analyze_samples(np.round(speech * 32767).astype(np.int16), 16_000).summary
    plain = semo_av.analyze_samples(speech, 16_000).summary
    assert (whole.emotion[0], whole.intensity[0]) == (plain.emotion[0], pytest.approx(plain.intensity[0], abs=0.1))


def test_bad_inputs_do_not_stop_the_others(cli, tmp_path):
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "text.wav").write_text("not sound at all")
    (tmp_path / "list.csv").write_text("nothing,useful")
    write_media(tmp_path / "silent.flac", samples=np.zeros(32_000))
    write_media(tmp_path / "no-face.mp4", cards(1))
    names = ["missing.mp4", "empty.mp4", "text.wav", "list.csv", "silent.flac", "no-face.mp4"]
    outcome = cli("analyze", *(tmp_path / name for name in names), DEMO, "-o", tmp_path / "out")
    summary = read(tmp_path / "out" / "summary.csv")
    assert outcome.status == 1
    assert list(summary.status) == ["error"] * 4 + ["no_evidence"] * 2 + ["ok"]
    assert summary.iloc[:6].filter(regex="^(p_|share_|emotion|confidence|unit_)").isna().all(axis=None)
    assert all(name in outcome.err for name in names)
    with pytest.raises(semo_av.InputError, match=r"missing\.mp4"):
        semo_av.analyze(tmp_path / "missing.mp4")


@pytest.mark.parametrize(
    "option",
    [("--fps", "0"), ("--rules", "theses"), ("--model", "nothing"), ("--neutral", "5-2"), ("--neutral", "frist")],
)
def test_wrong_usage_has_status_2(cli, tmp_path, option):
    outcome = cli("analyze", DEMO, "-o", tmp_path / "out", *option)
    assert (outcome.status, option[1] in outcome.err, (tmp_path / "out").exists()) == (2, True, False)


def test_a_study_gives_one_tidy_table(cli, tmp_path):
    study = manifest(tmp_path, TRIALS)
    assert cli("analyze", study, "-o", tmp_path / "out", "--bins", 1, "--modality", "face").status == 0
    summary, bins = read(tmp_path / "out" / "summary.csv"), read(tmp_path / "out" / "bins.csv")
    assert summary[["person", "emotion", "label", "face_baseline", "condition", "manifest_status"]].values.tolist() == [
        ["007", "happiness", "happiness", "given", "'=1+1", "enrolled"],
        ["007", "surprise", "sadness", "given", "jump", "enrolled"],
    ]
    assert summary.valence[0] > 0.5 and summary.arousal[1] > 0.5
    assert list(bins.start_s) == pytest.approx([3.6, 4.6, 5.6, 6.4, 7.4])
    assert list(bins.emotion) == ["happiness"] * 3 + ["surprise"] * 2
    assert list(bins.condition)[2:4] == ["'=1+1", "jump"]


def test_labels_and_row_order_do_not_reach_inference(tmp_path):
    rows = [f"{DEMO},a,{{}},{start},{start + 2.8}" for start in (0, 3.4, 6.2, 8.8)]

    def run(lines, label):
        return semo_av.analyze(
            manifest(tmp_path, "\n".join(["path,person,emotion,start,end", *lines]).format(*[label] * 4))
        )

    forward, backward = run(rows, "anger"), run(rows[::-1], "fear")
    assert set(forward.summary.face_baseline) == {"adapted"}
    np.testing.assert_array_equal(scores(forward), scores(backward)[::-1])


def test_files_named_together_do_not_affect_one_another(tmp_path, speech):
    other = write_media(tmp_path / "other.flac", samples=speech)
    np.testing.assert_array_equal(scores(semo_av.analyze([other, DEMO]))[1:], scores(semo_av.analyze(DEMO)))


def test_a_saved_baseline_equals_the_range_that_it_came_from(cli, tmp_path):
    assert cli("calibrate", DEMO, "--end", 3, "-o", tmp_path / "p.json").status == 0
    saved, ranged = (semo_av.analyze(DEMO, neutral=neutral, start=3.2) for neutral in (tmp_path / "p.json", "0-3"))
    assert saved.summary[["face_baseline", "voice_baseline"]].values.tolist() == [["given", "given"]]
    for column in ("mouth_width_rel", "pitch_level_rel", "effort_rel"):
        assert saved.summary[column][0] == pytest.approx(ranged.summary[column][0], abs=1e-4)
    assert np.isnan(saved.summary.intensity_rel[0]) and np.isfinite(ranged.summary.intensity_rel[0])


def test_neutral_frames_are_not_scored():
    frames = semo_av.analyze(DEMO, neutral="0-3").frames
    assert frames.emotion[frames.time_s < 3].isna().all() and frames.emotion[frames.time_s >= 3].notna().all()


def test_different_kinds_of_baseline_are_pointed_out(tmp_path):
    notes = semo_av.analyze(manifest(tmp_path, f"path,person,neutral\n{DEMO},a,0-3\n{DEMO},b,"), modality="face").notes
    assert "given for a; single for b" in notes[-1]


@pytest.mark.parametrize(("option", "cause"), [({"start": 60}, "ends at 12"), ({"track": 2}, "no face track 2")])
def test_a_choice_that_the_recording_lacks(option, cause):
    with pytest.raises(semo_av.InputError, match=cause):
        semo_av.analyze(DEMO, **option)


def test_a_trial_that_outlasts_its_recording_is_pointed_out():
    assert "ends at 9000 s, but the recording at 12" in semo_av.analyze(DEMO, end=9000).notes[0]


def test_two_inputs_of_one_name_keep_their_own_results(cli, tmp_path):
    copies = []
    for folder in "abc":
        (tmp_path / folder).mkdir()
        copies.append(shutil.copy(DEMO, tmp_path / folder))
    out = tmp_path / "out"
    cli("analyze", copies[0], "-o", out, "--no-report")
    cli("analyze", *copies[1:], "-o", out, "--no-report")
    rows = pd.concat([read(out / "summary.kept-1.csv"), read(out / "summary.csv")])
    assert [read(out / folder / "segments.csv").path[0] for folder in rows.results] == copies


def test_a_run_destroys_nothing_that_it_did_not_write(cli, tmp_path):
    (tmp_path / "summary.csv").write_text("mine")
    assert cli("analyze", DEMO, "-o", tmp_path).status == 2
    assert (tmp_path / "summary.csv").read_text() == "mine"
    (tmp_path / "summary.csv").unlink()
    cli("analyze", DEMO, "-o", tmp_path)
    (tmp_path / "demo" / "notes.txt").write_text("mine")
    (tmp_path / "demo" / "segments.csv").write_text("edited")
    assert cli("analyze", DEMO, "-o", tmp_path, "--no-report").status == 0
    kept = {path.name: path.read_text("utf-8") for path in (tmp_path / "demo").glob("[!.]*")}
    ours = {"segments.csv", "episodes.csv", "frames.csv", "analysis.json"}
    assert kept.keys() == ours | {"notes.txt", "segments.kept-1.csv"}
    assert (kept["notes.txt"], kept["segments.kept-1.csv"]) == ("mine", "edited")


def test_a_second_run_at_once_is_refused(cli, tmp_path):
    with locked(tmp_path):
        outcome = cli("analyze", DEMO, "-o", tmp_path)
    assert (outcome.status, "another run" in outcome.err) == (2, True)


@pytest.mark.parametrize("arguments", [["--help"], ["rules", "check"]])
def test_quick_commands_import_nothing_heavy(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "semo_av", *arguments]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "typer" in imported and not imported & {"numpy", "pandas", "av", "cv2", "scipy"}


def test_a_reader_that_goes_away_does_not_cost_the_results(tmp_path):
    command = [sys.executable, "-m", "semo_av", "analyze", DEMO, "-o", tmp_path, "--jobs", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        process.stdout.close()
    assert process.returncode == 0 and list(read(tmp_path / "summary.csv").status) == ["ok"]


def test_help_cuts_nothing_short_in_a_narrow_terminal():
    command, narrow = [sys.executable, "-m", "semo_av", "analyze", "--help"], os.environ | {"COLUMNS": "80"}
    words = re.findall(r"\w+", subprocess.run(command, env=narrow, capture_output=True, encoding="utf-8").stdout)
    assert {"overlay", "whisper", "thesis", "population"} <= set(words)


def test_a_real_recording(cli, data, tmp_path):
    assert cli("analyze", data / "javanese" / "01-01-03_01.mp4", "-o", tmp_path).status == 0
    [row] = read(tmp_path / "summary.csv").itertuples()
    assert (row.emotion, row.face_coverage > 0.9, row.voice_coverage > 0.4) == ("happiness", True, True)
