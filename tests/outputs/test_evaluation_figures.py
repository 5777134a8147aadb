import re

import pandas as pd
import pytest

from semo_av.evaluation.figures import confusion_figure
from semo_av.selection.figures import curves_figure
from tests.support.pages import clipped_text

LONG = "WOMEN AND MEN OF THE SECOND WAVE, RECRUITED ONLINE, WHO WERE TESTED AT HOME, " * 2


@pytest.fixture
def report(cli, tmp_path):
    """Another tool's answers on two emotions by four people, with long names. Nothing is measured."""
    rows = [
        {"path": f"{person}-{take}.wav", "person": person, "emotion": emotion, "group": group, "predicted": "anger"}
        for person, group in zip("abcd", [LONG + "1", LONG + "2", "東京の大学生" * 4, "<b>x</b>"], strict=True)
        for take, emotion in enumerate(["anger", "sadness"] * 5)
    ]
    rows[1]["predicted"] = "sadness"
    table, tool = pd.DataFrame(rows), tmp_path / f"{'a_tool_with_a_long_name_' * 3}.csv"
    table.drop(columns="predicted").to_csv(tmp_path / "study.csv", index=False)
    table[["path", "predicted"]].to_csv(tool, index=False)
    options = "--predictions", tool, "--only-predictions", "--by", "group"
    outcome = cli("evaluate", tmp_path / "study.csv", "-o", tmp_path / "out", *options)
    assert outcome.status == 0, outcome.err
    return tmp_path / "out" / "report.html"


def test_an_evaluation_shows_all_its_text_and_saves_its_figures(page, report):
    page.goto(report.as_uri())
    assert page.locator("figure svg").count() == len(list(report.parent.glob("figures/*.svg"))) >= 7
    assert clipped_text(page) == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    text = page.locator("body").inner_text()
    assert "UAR 52.5" in text and "<b>x</b>" in text
    assert not re.search(r"[-−]0\.0+\b|95%|esampl", text)
    with page.expect_download() as download:
        page.get_by_text("Save SVG").first.click()
    assert download.value.suggested_filename == "uar.svg" and "UAR (%)" in download.value.path().read_text()


def test_long_emotions_and_curves_lie_inside_their_figures(page):
    labels = [LONG, "sadness"]
    matrix = confusion_figure({"counts": [[3, 1], [0, 4]], "labels": labels, "answers": labels}, "voice: UAR 87.5")
    points = [{"set": "spectral", "by": by, "k": 5, "uar": 0.5, "interval": None} for by in ("relief-f", "x" * 90)]
    page.set_content(matrix + curves_figure(points, "set", "by", "k", "Columns kept"))
    assert clipped_text(page) == [] and "interval" not in page.content()
