import json
import sys
import tempfile
from types import SimpleNamespace

import matplotlib.pyplot as plt
import pytest

import semo_av
from semo_av import progress
from tests.support.media import DEMO

plt.switch_backend("agg")


@pytest.fixture(scope="module")
def notebook(tmp_path_factory):
    """The names that the example leaves behind."""
    cells, names = json.loads(DEMO.with_name("study.ipynb").read_bytes())["cells"], {}
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(DEMO.parent)
        patch.setattr(tempfile, "tempdir", str(tmp_path_factory.mktemp("notebook")))
        exec("\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"), names)
    yield SimpleNamespace(**names)
    plt.close("all")


def test_the_example_goes_from_a_manifest_to_a_figure_and_a_paired_test(notebook):
    assert notebook.test.df == 7 and notebook.test.pvalue < 0.05 and notebook.difference > 0
    assert (notebook.study / "arousal.svg").exists() and (notebook.study / "results" / "index.html").exists()
    assert list(notebook.analysis.summary)[:3] == ["path", "person", "condition"]


def test_a_plot_by_condition_has_each_persons_point_and_their_mean(notebook):
    axes, means = notebook.axes, notebook.means
    assert [label.get_text() for label in axes.get_yticklabels()] == ["rest", "joke"]
    rest, rest_interval, joke, _ = axes.collections
    assert list(rest.get_offsets()[:, 0]) == pytest.approx(list(means["rest"]))
    assert list(joke.get_offsets()[:, 0]) == pytest.approx(list(means["joke"]))
    assert [line.get_xdata()[0] for line in axes.lines[-2:]] == pytest.approx(list(means[["rest", "joke"]].mean()))
    low, high = rest_interval.get_segments()[0][:, 0]
    assert means["rest"].min() <= low <= means["rest"].mean() <= high <= means["rest"].max()


def test_a_plot_over_time_follows_the_tables(notebook, demo):
    given = plt.subplots()[1]
    assert demo.plot("valence", ax=given) is given
    assert list(given.lines[0].get_ydata()) == pytest.approx(list(demo.frames["valence"]), abs=1e-6, nan_ok=True)
    drawn = [
        (path.vertices[0, 0], boxes.get_label()) for boxes in demo.plot().collections for path in boxes.get_paths()
    ]
    assert [(round(start_s, 6), name) for start_s, name in sorted(drawn)] == list(
        zip(demo.segments["start_s"], demo.segments["emotion"], strict=True)
    )
    with pytest.raises(semo_av.UsageError, match="did you mean 'condition'"):
        notebook.analysis.plot(by="conditon")


def test_all_of_a_plots_text_lies_inside_it(notebook):
    for options in ({}, {"measure": "valence"}, {"by": "person"}):
        figure = notebook.analysis.plot(**options).figure
        figure.draw_without_rendering()
        assert all(figure.bbox_inches.contains(*corner) for corner in figure.get_tightbbox().corners())


def test_results_show_themselves_briefly(notebook, demo):
    assert repr(notebook.analysis).startswith("<Analysis of 8 recordings: 16 rows") and len(repr(demo)) < 200
    assert len(repr(demo.recordings)) < 500
    view = notebook.analysis._repr_html_()
    assert "<td>joke</td>" in view and "4 more rows" in view and len(view) < 6000
    assert 'alt="Emotion over time"' in demo._repr_html_()


def test_a_notebook_shows_progress_and_a_script_does_not(monkeypatch, capsys):
    shown = []

    def display(content, **options):
        shown.append(content["text/plain"])
        return SimpleNamespace(update=display)

    def work():
        with progress.progress_bar(shown=None) as advance:
            advance(1, 4)
            advance(3, 4)

    for name in ("_QUIET_S", "_REDRAW_S", "_LOG_EVERY_S"):
        monkeypatch.setattr(progress, name, 0)
    work()
    monkeypatch.setitem(sys.modules, "IPython", SimpleNamespace(get_ipython=lambda: SimpleNamespace(kernel=1)))
    monkeypatch.setitem(sys.modules, "IPython.display", SimpleNamespace(display=display))
    work()
    assert shown == ["Measuring: 25%", "Measuring: 75%", ""] and capsys.readouterr().err == ""
