"""Whatever is written must be defined in the codebook, or in the pages that it names for cues and measures."""

import json
import re
from pathlib import Path

import pandas as pd
import pytest

from semo_av.analysis.action_units import action_units, facs_column
from semo_av.face.catalog import MEASURE_NAMES
from semo_av.voice.catalog import CUE_NAMES

DOCS = Path(__file__).parents[2] / "docs"
FREE_KEYS = {"versions", "hashes", "units", "scores", "reliability"}
"""Objects whose keys are names of libraries, sources, units or emotions."""


def defined(page, heading=None):
    """The names in the first cells of a page's tables."""
    text = (DOCS / page).read_text("utf-8")
    text = text.split(f"# {heading}\n")[1].split("\n#")[0] if heading else text
    return {name for cell in re.findall(r"^\|([^|]*)\|", text, re.MULTILINE) for name in re.findall("`(.*?)`", cell)}


def keys(value):
    if isinstance(value, list):
        return {key for item in value for key in keys(item)}
    inner = [item for key, item in value.items() if key not in FREE_KEYS] if isinstance(value, dict) else None
    return set() if inner is None else {*value, *keys(inner)}


@pytest.mark.parametrize(
    ("file", "headings"),
    [
        ("../summary.csv", ["Spans", "summary.csv and bins.csv"]),
        ("../bins.csv", ["Spans", "summary.csv and bins.csv"]),
        ("segments.csv", ["Spans", "segments.csv"]),
        ("episodes.csv", ["episodes.csv"]),
        ("frames.csv", ["frames.csv"]),
        ("transcript.csv", ["transcript.csv"]),
    ],
)
def test_every_column_is_in_the_codebook(saved, file, headings):
    record = json.loads((saved / "analysis.json").read_bytes())
    families = {"emotion": record["emotions"], "unit": record["units"], "cue": CUE_NAMES, "measure": MEASURE_NAMES}
    families["au"] = list(map(facs_column, action_units()))
    known = {name for heading in ("Every table", *headings) for name in defined("reference/codebook.md", heading)}
    known |= {name.replace(f"<{kind}>", each) for name in known for kind, names in families.items() for each in names}
    assert set(pd.read_csv(saved / file).columns) - known == set()


def test_every_key_of_the_record_is_in_the_codebook(saved):
    record = json.loads((saved / "analysis.json").read_bytes())
    assert keys(record) - {key.split(".")[-1] for key in defined("reference/codebook.md", "analysis.json")} == set()


@pytest.mark.parametrize(("page", "names"), [("methods/voice.md", CUE_NAMES), ("methods/face.md", MEASURE_NAMES)])
def test_every_cue_and_measure_is_defined(page, names):
    assert set(names) - defined(page) == set()
