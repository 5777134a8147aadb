import pympi
import pytest
from parselmouth.praat import call

import semo_av
from semo_av.errors import InputError
from semo_av.formats.annotations import read_annotations
from tests.support.media import DEMO

SEGMENTS = [(0.5, 3.0, "neutral"), (3.6, 6.0, 'joie "é" 喜'), (6.0, 8.4, "surprise")]


def praat_grid():
    grid = call("Create TextGrid", 0, 12, "blank coder clicks", "clicks")
    for time_s in (0.5, 3.0, 3.6, 6.0, 8.4):
        call(grid, "Insert boundary", 2, time_s)
    for interval, (*_, text) in zip((2, 4, 5), SEGMENTS, strict=True):
        call(grid, "Set interval text", 2, interval, text)
    call(grid, "Insert point", 3, 1.0, "click")
    return grid


def elan_document():
    document = pympi.Eaf()
    document.add_tier("coder")
    for start_s, end_s, text in reversed(SEGMENTS):
        document.add_annotation("coder", round(1000 * start_s), round(1000 * end_s), text)
    return document


@pytest.mark.parametrize("form", ["TEXT", "SHORT_TEXT"])
def test_textgrids_as_praat_saves_them(form, tmp_path):
    path = tmp_path / "mine é.TextGrid"
    praat_grid().save(str(path), form)
    assert read_annotations(path) == read_annotations(path, "Coder") == SEGMENTS
    text = path.read_text("utf-16")
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        path.write_text(text, encoding, newline="\r\n")
        assert read_annotations(path) == SEGMENTS
    for wrong, cause in ((text[:-30], "it ends early"), (text.replace("3.6", "3,6"), "has '3,6' where a number")):
        path.write_text(wrong, "utf-8")
        with pytest.raises(InputError, match=cause):
            read_annotations(path)


def test_elan_tiers_dependent_tiers_and_media_offsets(tmp_path):
    path, document = tmp_path / "mine.eaf", elan_document()
    document.add_linguistic_type("note", "Symbolic_Association", timealignable=False)
    document.add_tier("notes", "note", "coder")
    document.add_ref_annotation("notes", "coder", 4000, "smile")
    document.to_file(path)
    assert read_annotations(path, "coder") == SEGMENTS and read_annotations(path, "notes") == [(3.6, 6.0, "smile")]
    with pytest.raises(InputError, match=r"several tiers \('coder', 'notes'\)"):
        read_annotations(path)
    with pytest.raises(InputError, match="did you mean 'coder'"):
        read_annotations(path, "codre")
    document.add_linked_file("file:///a/master.mp4", time_origin=1000)
    document.add_linked_file("file:///a/side.mp4", time_origin=2500)
    document.to_file(tmp_path / "synced.eaf")
    assert read_annotations(tmp_path / "synced.eaf", "notes") == [(4.6, 7.0, "smile")]
    assert read_annotations(tmp_path / "synced.eaf", "notes", tmp_path / "side.mp4") == [(6.1, 8.5, "smile")]
    with pytest.raises(InputError, match=r"different offsets, and renamed\.mp4 is not among them"):
        read_annotations(tmp_path / "synced.eaf", "notes", tmp_path / "renamed.mp4")


@pytest.mark.parametrize(
    "text",
    [
        "start,end,label\n3,4.5,b\n1,2,a\n",
        "\ufeffStart;End;Emotion\r\n1;2;a\r\n\r\n0:03;4,5;b\r\n",
        "onset\tduration\ttrial_type\n1\t1\ta\n3\t1.5\tb\n",
        "tmin,tier,text,tmax\n1,x,a,2\n3,x,b,4.5\n",
    ],
)
def test_tables_as_people_save_them(text, tmp_path):
    (tmp_path / "mine.csv").write_text(text, "utf-8", newline="")
    assert read_annotations(tmp_path / "mine.csv") == [(1, 2, "a"), (3, 4.5, "b")]


BOMB = '<!DOCTYPE a [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]><ANNOTATION_DOCUMENT>&b;</ANNOTATION_DOCUMENT>'
UNALIGNED = """<ANNOTATION_DOCUMENT><TIME_ORDER><TIME_SLOT TIME_SLOT_ID="s"/></TIME_ORDER><TIER><ANNOTATION>
<ALIGNABLE_ANNOTATION ANNOTATION_ID="a1" TIME_SLOT_REF1="s" TIME_SLOT_REF2="s"/></ANNOTATION></TIER>
</ANNOTATION_DOCUMENT>"""


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", "start,end\n0,2\n1,3\n", r"a.csv:3: the segment from 1 to 3 s overlaps the one from 0 to 2 s"),
        ("a.csv", "start,end\n0,2\n3,\n", r"a.csv:3: the segment has no end"),
        ("a.csv", "start,end\n,2\n", r"a.csv:2: the segment has no start"),
        ("a.csv", "start,end\n2,2\n", "it must end later"),
        ("a.csv", "start,label\n2,a\n", "no header names the column 'end'"),
        ("a.csv", "start,end\n", "holds no segments"),
        ("a.csv", "start,end,tier\n0,1,x\n0,1,y\n", "several tiers"),
        ("a.eaf", BOMB, "declares XML entities"),
        ("a.eaf", UNALIGNED, "annotation a1 .* has no times"),
        ("a.eaf", "<html/>", "not an ELAN file"),
        ("a.eaf", "<ANNOTATION_DOCUMENT>", "not valid XML"),
        ("a.eaf", None, "a.eaf: No such file"),
        ("a.TextGrid", "start,end\n0,1\n", "not a TextGrid"),
        ("a.TextGrid", '"ooTextFile"\n"TextGrid"\n0 1 <absent>\n', "ends early"),
        ("a.TextGrid", '"ooTextFile"\n"TextGrid"\n0 1 <exists> 1 "IntervalTier" "a" 0 1 2000000000\n', "ends early"),
    ],
)
def test_a_bad_file_names_the_cause(name, text, cause, tmp_path):
    if text:
        (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=cause):
        read_annotations(tmp_path / name)


def test_own_segments_are_the_ones_judged(demo, tmp_path):
    elan_document().to_file(tmp_path / "mine.eaf")
    segments = semo_av.analyze(DEMO, segments=tmp_path / "mine.eaf").segments
    assert list(zip(segments.start_s, segments.end_s, segments.annotation, strict=True)) == SEGMENTS
    assert segments.face_emotion.tolist() == ["neutral", "happiness", "surprise"]


def test_segments_beyond_the_recording_are_not_dropped_in_silence(demo, tmp_path):
    (tmp_path / "mine.csv").write_text("start,end\n0,3000\n3600,6000\n")
    [note] = semo_av.analyze(DEMO, segments=tmp_path / "mine.csv").notes
    assert "1 of the 2 segments" in note and "in seconds" in note
    (tmp_path / "mine.csv").write_text("start,end\n500,3000\n3600,6000\n")
    with pytest.raises(InputError, match="2 of the 2 segments"):
        semo_av.analyze(DEMO, segments=tmp_path / "mine.csv")
