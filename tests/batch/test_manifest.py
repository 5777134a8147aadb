import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semo_av.errors import InputError
from semo_av.formats.manifest import Trial, read_manifest
from semo_av.formats.sheets import guarded

CLEAN = "path,person,emotion,start,end,neutral,Group\nday 1/a.mp4,007,happiness,61.5,70,0-2.5,x\nb.wav,8,,,,first,y\n"
TYPED = {
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace("1.5", "1,5").replace("2.5", "2,5"),
    "tabs": CLEAN.replace(",", "\t"),
    "byte-order mark": "\ufeff" + CLEAN,
    "line ends": CLEAN.replace("\n", "\r\n"),
    "title": "Study 3, spring\n\n" + CLEAN,
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty rows and columns": CLEAN.replace("\n", ",,\n,,,,\n\n"),
    "header case": CLEAN.replace("path,person", "PATH , Person").replace("start", "Start (s)"),
    "padding": CLEAN.replace(",", " , "),
    "no-break spaces": CLEAN.replace("007", "007\xa0"),
    "synonym": CLEAN.replace("happiness", "Happy"),
    "backslashes": CLEAN.replace("/", "\\"),
    "clock times": CLEAN.replace("61.5", "1:01.5").replace("0-2.5", "0:00 – 00:00:02.5"),
    "written by R": CLEAN.replace(",,,,", ",NA,NA,NA,"),
    "two files joined": CLEAN.replace("\nb.wav", "\n" + CLEAN.splitlines()[0] + "\nb.wav"),
}


def read(folder, content):
    (folder / "study.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    return read_manifest(folder / "study.csv")


@pytest.mark.parametrize("text", [CLEAN, *TYPED.values()], ids=["clean", *TYPED])
def test_a_manifest_as_people_save_it(tmp_path, text):
    found = [(t.path, t.person, t.label, t.start_s, t.end_s, t.neutral, t.columns) for t in read(tmp_path, text)]
    assert found == [
        (tmp_path / "day 1" / "a.mp4", "007", "happiness", 61.5, 70, (0, 2.5), {"Group": "x"}),
        (tmp_path / "b.wav", "8", "", 0, float("inf"), "first", {"Group": "y"}),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no header names the column 'path'"),
        ("paht,person\na,b", "did you mean 'paht'"),
        ("path\n", "no rows"),
        ("path,person\n,a", ":2: the path is empty"),
        ("path,Path\na,b", ":1: the column 'path' is given twice"),
        ("path,start\na,soon", ":2: start 'soon' is not a time"),
        ("path,start\na,1,5", ":2: '5' has no column"),
        ('path,start\na,"1,234"', ":2: start '1,234' could be"),
        ("path,start,end\na,5,2", ":2: end (2) must come after"),
        ("path,neutral\na,5-2", ":2: the neutral range"),
        ("path,face_track\na,left", ":2: face_track 'left'"),
        ("path,person\na,007\nb,7", ":3: person '7' differs from '007'"),
        ('path,note\na,"open\nb,c\n', ":2: a quotation mark"),
        ('path,note,start\na,b,1\nc,"open,2', ":3: a quotation mark"),
        ('path,note\na,"open\nb,c\nd,"again\n', ":2: a quotation mark"),
        ("path\ncafé.wav".encode("cp1252"), ":2: not UTF-8"),
    ],
)
def test_a_bad_manifest_names_the_line_and_the_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=r"study\.csv") as error:
        read(tmp_path, content)
    assert message in str(error.value)


@given(st.lists(st.text('ab=+-@,;"\n é1', max_size=8).map(str.strip), min_size=1), st.sampled_from(",;\t"))
def test_carried_text_comes_back_as_written(tmp_path_factory, notes, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("path", "note"), *(("a.wav", guarded(note)) for note in notes)])
    assert [trial.columns["note"] for trial in read(tmp_path_factory.mktemp("m"), text.getvalue())] == notes


def test_an_inch_mark_is_no_open_quotation(tmp_path):
    trials = read(tmp_path, 'path,note\na,"two\nlines" \nb,5" screen\n')
    assert [trial.columns["note"] for trial in trials] == ["two\nlines", '5" screen']


def test_an_accent_in_either_spelling_is_one_person_and_file_names_stay_as_written(tmp_path):
    first, second = read(tmp_path, "path,person,neutral\na,Jos\xe9,\ne\u0301.wav,Jose\u0301,e\u0301\xa01.wav\n")
    assert first.person == second.person == "Jos\xe9"
    assert (second.path.name, second.neutral.name) == ("e\u0301.wav", "e\u0301\xa01.wav")


@pytest.mark.parametrize(
    ("header", "cells", "announced"),
    [
        ("participant,onset,offset", "p1,2,5", ["participant", "onset", "offset"]),
        ("Subject,start,stop", "p1,2,5", ["Subject", "stop"]),
        ("speaker,start,duration", "p1,2,3", ["speaker", "duration"]),
        ("Participant ID,Onset (s),Duration (sec)", "p1,2,3", ["Participant ID", "Onset (s)", "Duration (sec)"]),
        ("person,speaker,start,onset,end,stop,duration", "p1,loud,2,7,5,8,9", []),
    ],
)
def test_other_words_for_person_and_time_are_read_and_announced(tmp_path, header, cells, announced):
    [trial] = read(tmp_path, f"path,{header}\na.wav,{cells}\n")
    assert (trial.person, trial.start_s, trial.end_s) == ("p1", 2, 5)
    assert [note.split("'")[1] for note in trial.notes] == announced
    typed = dict(zip(header.split(","), cells.split(","), strict=True))
    assert trial.columns == {name: text for name, text in typed.items() if name not in ("person", "start", "end")}


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ("participant,subject", "both 'participant' and 'subject' could be the column 'person'"),
        ("begin,onset", "both 'begin' and 'onset' could be the column 'start'"),
        ("offset,duration", "'offset' could be the start or the end"),
    ],
)
def test_columns_that_compete_are_refused(tmp_path, header, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, f"path,{header}\na.wav,1,2\n")


@pytest.mark.parametrize(
    ("column", "cell", "note"),
    [
        ("strat", "2", "did you mean 'start'?"),
        ("particpant", "p1", "did you mean 'person'?"),
        ("onset_ms", "2000", "times must be in seconds"),
        ("offset", "2", "there is no onset"),
        ("speakers", "Anna and Bo", "'Anna and Bo' on line 2 is not a count"),
        ("audio_track", "a.wav", "is not a whole number"),
        ("voice_track", "left", "is not a whole number"),
        ("duration", "long", None),
        ("state", "calm", None),
    ],
)
def test_a_column_that_only_looks_like_ours_stays_the_users(tmp_path, column, cell, note):
    [trial] = read(tmp_path, f"path,{column}\na.wav,{cell}\n")
    assert trial == Trial(tmp_path / "a.wav", "a.wav", columns={column: cell})
    assert [note in text for text in trial.notes] == ([True] if note else [])


@pytest.mark.parametrize("row", ["Total,,3", "TOTAL: 2,,", ",Sum,3", "Grand total,2 people,3"])
def test_a_row_of_totals_is_not_a_recording(tmp_path, row):
    trials = read(tmp_path, f"path,person,score\ntotal.wav,total,1\nb.wav,2,2\n{row}\n")
    assert [trial.name for trial in trials] == ["total.wav", "b.wav"]
    assert "line 4" in trials[0].notes[0]


def test_faces_voices_and_sound_tracks_are_chosen(tmp_path):
    text = "path,face_track,voice_track,speakers,audio_track\na,1 + 3,2+4,3,2\nb,2,,turns/b.RTTM,NA\n"
    found = [(t.track, t.joined, t.speaker, t.joined_speakers, t.speakers, t.audio_track) for t in read(tmp_path, text)]
    assert found == [(1, (3,), 2, (4,), 3, 2), (2, (), None, (), tmp_path / "turns" / "b.RTTM", None)]


def test_a_duration_gives_the_end_of_each_row_that_has_none(tmp_path):
    trials = read(tmp_path, "path,start,end,duration\na,1,2,9\nb,1,,3\nc,,NA,3\nd,1,,\n")
    assert [(trial.start_s, trial.end_s) for trial in trials] == [(1, 2), (1, 4), (0, 3), (1, float("inf"))]
