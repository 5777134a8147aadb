"""A user's own transcript. Nothing here needs the neural extra."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import semo_av
from examples.make_demo import SCENES
from semo_av.batch.cases import cases_of
from semo_av.errors import InputError, UsageError
from semo_av.formats.manifest import Trial
from semo_av.formats.transcripts import Transcript, read_subtitles
from semo_av.measuring.measurements import Request
from semo_av.measuring.run import measure_all
from semo_av.people.faces import link
from semo_av.people.speech import OFF_CAMERA
from tests.conftest import ROOT
from tests.support.casts import cast_of

DEMO = ROOT / "examples" / "demo.mp4"
SRT = "1\n00:00:00,600 --> 00:00:02,300\nHello\n<i>there</i>\n\n2\n00:00:04,000 --> 00:00:05,300\n42\n\n"
VTT = (
    "WEBVTT - a title\n\nSTYLE\n::cue { color: red }\n\nfirst\n00:00.600 --> 00:02.300 align:start\n"
    "<v Ann>Hello <00:01.000><c.loud>there</c>\n\nNOTE not said\n\nsecond\n00:04.000 --> 00:05.300\n42\n"
)


def saved(folder, text, name="words.srt"):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder / name


@pytest.mark.parametrize(
    "text",
    [
        SRT,
        VTT,
        "\ufeff" + SRT.replace("\n", "\r\n"),
        "\ufeff" + VTT.replace("\n", " \r"),
        SRT.replace(",", ".").replace("\n\n", "\n").rstrip(),
        SRT.replace("Hello\n", "{\\an8}Hello\n\n"),
        "\n\n".join(reversed(SRT.strip().split("\n\n"))),
    ],
)
def test_subtitles_read_the_same_however_they_are_saved(tmp_path, text):
    said = read_subtitles(saved(tmp_path, text))
    assert [*zip(said.start_s, said.end_s, said.text, strict=True)] == [(0.6, 2.3, " Hello there"), (4, 5.3, " 42")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Just some words.", "words.srt: no subtitles in it"),
        (SRT.replace("04,000 -->", "04,000 ->"), "words.srt:7: write the times as"),
        (SRT.replace("00:00:05", "00:00:03"), "words.srt:7: the subtitle ends"),
        (SRT.replace("02,300", "02,3,0"), "words.srt:2: '00:00:02,3,0' is not a time"),
        (SRT.encode("utf-16"), "not UTF-8"),
        (SRT.encode("utf-16-le"), "not UTF-8"),
        pytest.param("0:1 --> 0:2\n" * 100_001, "the limit is 100000", id="too many"),
    ],
)
def test_bad_subtitles_are_refused_with_the_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read_subtitles(saved(tmp_path, text))


@given(st.lists(st.tuples(st.floats(0, 9), st.floats(0.01, 5)), max_size=8), st.sets(st.floats(0.1, 13.9), max_size=5))
def test_every_line_is_in_exactly_one_of_the_spans_that_cover_it(lines, cuts):
    said = Transcript.of((start_s, start_s + length_s, f"w{at}") for at, (start_s, length_s) in enumerate(lines))
    edges_s = np.array([0, *sorted(cuts), 14])
    words = " ".join(filter(None, said.texts(edges_s[:-1], edges_s[1:]))).split()
    assert sorted(words) == [f"w{at}" for at in range(len(lines))]


def test_own_words_show_in_tables_report_and_exports_and_stay_text(cli, tmp_path):
    subtitles = saved(tmp_path, SRT.replace("42", "=1+1 <script>"))
    options = ["--modality", "voice", "--transcript", subtitles, "--export", "elan,textgrid,vtt"]
    assert cli("analyze", DEMO, "-o", tmp_path / "out", *options).status == 0
    [folder] = (path for path in (tmp_path / "out").iterdir() if path.is_dir())
    segments = pd.read_csv(folder / "segments.csv").dropna(subset="transcript")
    assert segments["transcript"].tolist() == ["Hello there", "'=1+1 <script>"]
    assert segments["start_s"].tolist() == pytest.approx([0.6, 4], abs=0.3)
    assert pd.read_csv(folder / "transcript.csv")["end_s"].tolist() == [2.3, 5.3]
    assert pd.read_csv(tmp_path / "out" / "summary.csv")["transcript"][0] == "Hello there =1+1 <script>"
    for pattern in ("*.html", "*.eaf", "*.TextGrid", "*.vtt"):
        assert "Hello there" in next(folder.glob(pattern)).read_text(encoding="utf-8")
    assert "=1+1 &lt;script&gt;" in (folder / "report.html").read_text(encoding="utf-8")


def test_a_manifest_holds_words_or_names_a_file_and_neither_changes_a_score(tmp_path):
    saved(tmp_path, VTT, "words.VTT")
    whole = " ".join(scene.text for scene in SCENES)
    rows = {"path": DEMO, "start": [0, 3.4, 0, 0], "end": [12, 6.2, 12, 12]}
    pd.DataFrame(rows | {"transcript": [whole, "words.VTT", "", "lost.srt"]}).to_csv(tmp_path / "study.csv")
    analysis = semo_av.analyze(tmp_path / "study.csv", modality="voice", baseline="single")
    summary = analysis.summary
    assert summary["transcript"].fillna("").tolist() == [whole, "42", "", ""]
    assert "lost.srt: No such file" in summary["message"][3]
    assert analysis.segments.query("row == 1")["transcript"].dropna().tolist() == [scene.text for scene in SCENES]
    assert summary.filter(regex="^p_").iloc[0].equals(summary.filter(regex="^p_").iloc[2])


def test_words_go_to_the_face_that_speaks_them(tmp_path):
    [(_, measured)] = measure_all([Request(DEMO, fps=2)], jobs=1)
    speaker = np.where(measured.voice.start_s < 3, 1, np.where(measured.voice.start_s < 6, OFF_CAMERA, 0))
    faces = [replace(face, former_numbers=(number,)) for number, face in enumerate(link(measured.faces) * 2, 1)]
    cast = cast_of(measured.info, measured.frame_time_s, faces, measured.voice, speaker)
    trial = Trial(DEMO, "demo", transcript=saved(tmp_path, SRT))
    first, second, unseen = cases_of(trial, cast, "both")
    assert [
        said.text.tolist() for said in (first.person.transcript, second.person.transcript, unseen.person.transcript)
    ] == [
        [],
        [" Hello there"],
        [" 42"],
    ]
    assert cases_of(replace(trial, track=1), cast, "both")[0].overheard is None


def test_subtitles_of_another_recording_are_noticed(tmp_path):
    late = saved(tmp_path, SRT.replace("00:00:0", "01:00:0"))
    assert "2 of the 2 subtitles" in semo_av.analyze(DEMO, modality="voice", transcript=late).notes[0]
    with pytest.raises(UsageError, match="of one recording"):
        semo_av.analyze([DEMO, tmp_path / "other.wav"], transcript=late)


@pytest.mark.parametrize("option", [["--model", "whisper"], ["--transcribe"]])
def test_without_the_extra_the_message_says_what_to_install(cli, tmp_path, monkeypatch, option):
    monkeypatch.setattr("semo_av.voice.neural.checkpoints.find_spec", lambda name: None)
    outcome = cli("analyze", DEMO, "-o", tmp_path / "out", *option)
    assert (outcome.status, 'pip install ".[neural]"' in outcome.err) == (2, True)


def test_a_default_run_with_a_transcript_imports_nothing_of_the_extra(tmp_path):
    code = (
        "import sys, semo_av; semo_av.analyze(sys.argv[1], modality='voice', transcript=sys.argv[2]).transcript;"
        "print(*{'torch', 'transformers', 'safetensors', 'huggingface_hub'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, DEMO, saved(tmp_path, SRT)]).strip() == b""
