"""Whatever is done to a file, its reader gives a result or an error that names it."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semo_av.analysis.method import load_method
from semo_av.baseline.calibration import Calibration
from semo_av.baseline.norms import Norms
from semo_av.batch.inputs import Scope
from semo_av.errors import SemoError
from semo_av.evaluation.other_tools import read_predictions
from semo_av.formats.annotations import read_annotations
from semo_av.formats.manifest import read_manifest
from semo_av.formats.transcripts import read_subtitles
from semo_av.measuring.measurements import Request
from semo_av.measuring.session import Journal, SessionFacts, read_session
from semo_av.models.neural.stored import SHIPPED
from semo_av.models.voice_classifier import VoiceClassifier
from semo_av.outputs.folders import replacing
from semo_av.sources.registry import load_sources, save_sources
from semo_av.training.dataset import read_listing
from semo_av.voice.extract import measure_voice
from semo_av.voice.extractors import VOICE_CUES
from tests.support.voice import in_a_room, silence, speech

TEXTS = {
    "study.csv": 'path,person,emotion,start,end,transcript\na.wav,1,anger,0,1:02.5,"x, y"\nb.wav,2,fear,,,z.srt\n',
    "coder.csv": "start,end,duration,label,tier\n0,1,,a,t\n1:02.5,,3,b,t\n",
    "other.csv": "path,start,p_anger,p_fear\na.wav,0,60%,0.4\nb.wav,,0,1\n",
    "words.srt": "1\n00:00:01,000 --> 00:00:02,500\n<i>Hi</i>\n\n2\n00:00:03,000 --> 00:00:04,000\nBye\n",
    "coder.TextGrid": '"ooTextFile" "TextGrid" 0 2 <exists> 1 "IntervalTier" "t" 0 2 2 0 1 "a" 1 2 "b"',
    "coder.eaf": '<ANNOTATION_DOCUMENT><TIME_ORDER><TIME_SLOT TIME_SLOT_ID="1" TIME_VALUE="0"/>'
    '<TIME_SLOT TIME_SLOT_ID="2" TIME_VALUE="900"/></TIME_ORDER><TIER TIER_ID="t"><ANNOTATION>'
    '<ALIGNABLE_ANNOTATION TIME_SLOT_REF1="1" TIME_SLOT_REF2="2"/></ANNOTATION></TIER></ANNOTATION_DOCUMENT>',
}
NOISE = st.sampled_from([*(bytes([byte]) for byte in b'",;\n\0\xff-:. <'), b"", b"9" * 5000, b"e999", b"nan"])
WRONG_VALUES = [None, "x", [], {}, 0, -1, [[1]], True, float("nan"), float("inf")]


def rewrite(ledger):
    with replacing(ledger.parent, rows="summary.csv"):
        pass


BYTE_READERS = {
    "study.csv": read_manifest,
    **dict.fromkeys(["coder.csv", "coder.TextGrid", "coder.eaf"], read_annotations),
    "other.csv": lambda path: read_predictions(path, read_listing(path.with_name("study.csv"), Scope(), ()), None),
    "words.srt": read_subtitles,
    "measurements.semo": lambda path: read_session(Request(path.parent)),
}
JSON_READERS = {
    "baseline.json": Calibration.load,
    "voice_model.json": lambda path: VoiceClassifier.load(path.parent),
    "model.json": lambda path: load_sources(path.parent),
    "voice_norms.json": lambda path: Norms.load(path, VOICE_CUES).population(),
    "session.json": BYTE_READERS["measurements.semo"],
    ".semo-av.json": rewrite,
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, voice = tmp_path_factory.mktemp("files"), measure_voice([in_a_room(silence(0.3), speech())])
    for name, text in TEXTS.items():
        (folder / name).write_bytes(text.encode())
    Calibration(None, voice).save(folder / "baseline.json")
    save_sources(load_sources(SHIPPED / "voice"), folder)
    load_method().voice_norms.save(folder / "voice_norms.json", VOICE_CUES)
    SessionFacts("Ada", "", "none", duration_s=3.0, heard=True).save(folder)
    journal = Journal(folder)
    journal.append(voice)
    journal.close()
    for name, read in (BYTE_READERS | JSON_READERS).items():
        read(folder / name)
    return folder


def check(read, path: Path, damaged: bytes):
    whole = path.read_bytes()
    path.write_bytes(damaged)
    try:
        read(path)
    except SemoError as error:
        assert str(error).startswith(str(path.parent))
    finally:
        path.write_bytes(whole)


@pytest.mark.parametrize("name", BYTE_READERS)
@given(st.lists(st.tuples(st.integers(0, 999), st.integers(0, 5), NOISE), min_size=1, max_size=3))
def test_any_bytes_changed(folder, name, edits):
    content = bytearray((folder / name).read_bytes())
    for place, length, noise in edits:
        at = len(content) * place // 1000
        content[at : at + length] = noise
    check(BYTE_READERS[name], folder / name, bytes(content))


@pytest.mark.parametrize("name", JSON_READERS)
@given(st.data())
def test_any_value_changed_or_left_out(folder, name, choices):
    value = document = json.loads((folder / name).read_bytes())
    for _ in range(choices.draw(st.integers(1, 4))):
        if value and isinstance(value, dict | list):
            holder, key = value, choices.draw(st.sampled_from([*value] if isinstance(value, dict) else [0, -1]))
            value = holder[key]
    holder[key] = choices.draw(st.sampled_from(WRONG_VALUES))
    if choices.draw(st.booleans()):
        del holder[key]
    check(JSON_READERS[name], folder / name, json.dumps(document).encode())
