"""How results and progress look in a Python prompt and in a notebook."""

from html import escape
from typing import TYPE_CHECKING

from semo_av.outputs.wording import counted

if TYPE_CHECKING:
    from semo_av.analysis.result import Analysis

_MOST_ROWS, _MOST_NOTES = 12, 5
_SHOWN = ("track", "speaker", "status", "emotion", "confidence", "certain", "valence", "arousal", "coverage")
_TABLES = ".summary, .segments, .frames, .reasons, .bins(seconds), .notes and .plot()"


def as_text(analysis: "Analysis") -> str:
    return f"<Analysis of {_size(analysis)}; see {_TABLES}>"


def as_html(analysis: "Analysis") -> str:
    """The first rows' verdicts, the warnings and, for one recording, its timeline."""
    from semo_av.outputs.figures import Figures, everyone
    from semo_av.outputs.pages import data_address
    from semo_av.outputs.wording import speaker_names

    summary, notes = analysis.summary, analysis.notes
    own = {name for one in analysis.recordings for result in one.tracks for name in result.case.trial.columns}
    columns = [name for name in summary if name in ("path", "person", "label", *_SHOWN) or name in own]
    table = summary[columns].head(_MOST_ROWS).dropna(axis=1, how="all")
    table = (
        table.astype(object)
        .map(lambda cell: f"{cell:z.2f}" if isinstance(cell, float) else cell)
        .mask(table.isna(), "")
    )
    parts = [f"<p><b>Analysis</b> of {_size(analysis)}</p>", table.to_html(index=False, border=0)]
    if len(summary) > _MOST_ROWS:
        parts.append(f"<p>and {counted(len(summary) - _MOST_ROWS, 'more row')}</p>")
    results = () if analysis.recordings[1:] else analysis.recordings[0].tracks
    if results and (svg := everyone(results, speaker_names(results)) or Figures(results[0]).timeline()):
        parts.append(f'<img src="{data_address(svg)}" alt="Emotion over time" style="background:#fff;max-width:100%">')
    parts += [f"<p>⚠ {escape(note)}</p>" for note in notes[:_MOST_NOTES]]
    more = f"{counted(len(notes) - _MOST_NOTES, 'more warning')}. " if notes[_MOST_NOTES:] else ""
    return f"<div>{''.join(parts)}<p><small>{more}See {_TABLES}.</small></p></div>"


def _size(analysis: "Analysis") -> str:
    results = sum(len(recording.tracks) for recording in analysis.recordings)
    failed = sum(len(recording.failures) for recording in analysis.recordings)
    size = f"{counted(len(analysis.recordings), 'recording')}: {counted(results + failed, 'row')}"
    return size + (f", {failed} failed" if failed else "")
