from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semo_av.errors import InputError
from semo_av.formats.rttm import Turn, read_turns, rttm_lines

LINE = "SPEAKER talk 1 3.5 1.25 <NA> <NA> Anna <NA> <NA>"
OTHER = LINE.replace("talk", "other").replace("Anna", "Ben")


def read(folder, text, **options):
    (folder / "turns.rttm").write_text(text, "utf-8")
    return read_turns(folder / "turns.rttm", Path("talk.wav"), **options)


@pytest.mark.parametrize(
    "text",
    [
        LINE,
        f"\ufeff;; a comment\r\n\r\nSPKR-INFO talk 1 <NA> <NA>\r\n  {LINE.replace(' ', chr(9))}\r\n",
        LINE.replace("SPEAKER talk", "speaker TALK.wav"),
        LINE.replace(" ", ","),
        LINE.replace(" ", ";").replace(".", ","),
        LINE.replace("<NA>", "NA"),
        LINE.removesuffix(" <NA> <NA>"),
        LINE.replace("Anna <NA>", "Anna 0.93"),
        LINE.replace("talk", "my first talk"),
        f"{OTHER}\n{LINE}\n{LINE}",
    ],
)
def test_turns_as_tools_and_people_write_them(tmp_path, text):
    assert read(tmp_path, text) == [(3.5, 4.75, "Anna")]


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("start,end,name", {}, "no turns in it"),
        (f"{LINE}\n{LINE.replace('1.25', '-1')}", {}, r"rttm:2: '-1' is not a time"),
        (LINE.replace("Anna", "<NA>"), {}, "a turn needs"),
        (f"{LINE}\n{LINE.replace('SPEAKER', 'SPAEKER')}", {}, "rttm:2: 'SPAEKER' is no kind of RTTM line"),
        (OTHER, {"shared": True}, "no turns of 'talk'; its recordings are other"),
        ("\n".join(LINE.replace("Anna", str(n)) for n in range(101)), {}, "the limit is 100"),
    ],
)
def test_bad_turns_are_refused_with_the_cause(tmp_path, text, options, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text, **options)


@given(st.lists(st.tuples(st.integers(0, 10**6), st.integers(1, 10**4), st.sampled_from(["Zoë", "7"])), min_size=1))
def test_written_turns_read_back(tmp_path_factory, drawn):
    turns = sorted({Turn(start / 8, (start + length) / 8, name) for start, length, name in drawn})
    assert read(tmp_path_factory.getbasetemp(), rttm_lines(Path("talk.wav"), turns)) == turns
