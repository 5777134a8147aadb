import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semo_av.errors import InputError
from semo_av.formats.manifest import read_manifest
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
