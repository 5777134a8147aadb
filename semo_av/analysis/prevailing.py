"""Keeping a long recording's verdict to an emotion that it really shows.

The mean of a smile, a gasp and a frown looks like fear, which was never there: pooled scores favour whatever comes
second everywhere. So the frames and utterances of the prevailing emotion count for more, just enough for it to win.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from semo_av.fusion import Evidence, Judgement, Pooled

_TILTS = (0.0, 0.25, 0.5, 1.0, 2.0, 4.0)


def favouring_prevailing(
    sources: Sequence[Evidence], emotions: tuple[str, ...], weights: Mapping[str, float]
) -> Sequence[Evidence]:
    """``sources`` are those of one modality, so they share their rows."""
    rows = sources[0]
    each_row = tuple(Pooled(one.source, one.modality, one.activations, one.card, one.reliability) for one in sources)
    moments = Judgement(emotions, len(rows.start_s), each_row, weights)
    probabilities = np.nan_to_num(moments.probabilities())
    prevailing = ((rows.end_s - rows.start_s) * rows.reliability * rows.emphasis @ probabilities).argmax()
    for tilt in _TILTS:
        tilted = [replace(one, emphasis=one.emphasis * probabilities[:, prevailing] ** tilt) for one in sources]
        parts = tuple(source.over(rows.start_s[:1], rows.end_s[-1:], at_peak=True) for source in tilted)
        if Judgement(emotions, 1, parts, weights).scores().argmax() == prevailing:
            return tilted
    return sources
