"""Calm talkers and their smiles, from the face alone and at default settings."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.pages import markdown
from scripts.corpus_listings import corpus_listing
from semo_av.analysis.method import Method, load_method
from semo_av.analysis.scoring import Scoring
from semo_av.analysis.timeline import find_segments, judge_segments
from semo_av.arrays import FloatArray
from semo_av.batch.options import Options
from semo_av.emotions import NEUTRAL
from semo_av.face.track import FaceTrack
from semo_av.people.person import Person
from semo_av.training.dataset import measure

_FRAME_S = 0.1
_NEGATIVE = ("anger", "disgust", "fear", "sadness")


def _timeline(tracks: Sequence[FaceTrack], method: Method) -> FloatArray:
    """Each frame's emotion, with the tracks joined end to end as one recording."""
    box, measures = (np.vstack([getattr(track, name) for track in tracks]) for name in ("box", "measures"))
    extracted = {name: np.vstack([track.extracted[name] for track in tracks]) for name in tracks[0].extracted}
    time_s = np.arange(len(box)) * _FRAME_S
    face = replace(tracks[0], time_s=time_s, box=box, measures=measures, extracted=extracted)
    person = Person(0, len(box) * _FRAME_S, time_s, time_s + _FRAME_S, face, None)
    scoring = Scoring(person, method.baseline(own=[person]), method)
    start_s, end_s = find_segments(scoring)
    emotions = np.array(method.emotions)[judge_segments(scoring, start_s, end_s).scores().argmax(axis=1)]
    return emotions[np.searchsorted(start_s, time_s + _FRAME_S / 2) - 1]


def talkers(data: Path) -> str:
    """Each Javanese person's four neutral clips as one recording, and each of their happy clips set in its middle."""
    dataset = measure(corpus_listing(data, "javanese", (NEUTRAL, "happiness")), Options(modality="face"))

    def tracks(person: str, emotion: str) -> list[FaceTrack]:
        chosen = dataset.select((dataset.people == person) & (dataset.labels == emotion))
        return [case.person.face for case in chosen.cases if case.person.face]

    rows = []
    for name, method in {"Default": load_method(), "`--model none`": load_method(model="none")}.items():
        calm, found = [], []
        for person in np.unique(dataset.people):
            neutral = tracks(person, NEUTRAL)
            calm += _timeline(neutral, method).tolist()
            before = sum(len(track.time_s) for track in neutral[:2])
            for smile in tracks(person, "happiness"):
                during = _timeline([*neutral[:2], smile, *neutral[2:]], method)[before:][: len(smile.time_s)]
                found.append(np.mean(during == "happiness") >= 1 / 3)
        shares = (np.isin(calm, emotions).mean() for emotions in ([NEUTRAL], _NEGATIVE, ["happiness"]))
        rows.append((name, *(f"{100 * share:.0f}%" for share in shares), f"{sum(found)} of {len(found)}"))
    return markdown(("Sources", "Calm time read as neutral", "As negative", "As happiness", "Smiles found"), rows)
