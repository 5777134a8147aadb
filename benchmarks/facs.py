"""Rebuild the tables of docs/methods/facs.md: python -m benchmarks.facs DATA [SECTION...]"""

import tempfile
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

import semo_av
from benchmarks.pages import markdown, rebuild
from scripts.corpus_listings import ROOT
from scripts.facs_material import SKIN, CodedFaces, ferplus, london
from semo_av.analysis.action_units import PRESENT, action_units, facs_column
from semo_av.analysis.method import load_method
from semo_av.analysis.scoring import Scoring
from semo_av.arrays import FloatArray
from semo_av.baseline.calibration import Calibration
from semo_av.emotions import EMOTIONS
from semo_av.evaluation.action_units import agreement, at_apex
from semo_av.face.track import FaceTrack
from semo_av.media.info import SEQUENCE_FPS
from semo_av.people.person import Person

COMMON = ("AU1", "AU2", "AU4", "AU5", "AU6", "AU7", "AU9", "AU12", "AU15", "AU17", "AU20", "AU23", "AU25")
_SEQUENCES = 1500
_ONSET = np.array([0, 0, 0, 0.03, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.96, 1, 1, 1])[:, None]
_method, _london = cache(load_method), cache(london)


def read(frames: FloatArray, neutral: FloatArray | None) -> dict[str, float]:
    """The units of a picture or a sequence at its apex. Without a neutral face, the baseline is estimated."""
    time_s = np.arange(len(frames)) / SEQUENCE_FPS
    end_s, track = time_s + 1 / SEQUENCE_FPS, FaceTrack(time_s, np.zeros((len(frames), 4)), frames.astype(np.float32))
    person, method = Person(0, end_s[-1], time_s, end_s, track, None, timed=False), _method(model="none")
    given = None if neutral is None else Calibration(neutral, None)
    face = Scoring(person, method.baseline(given, [person]), method).face
    assert face
    return at_apex(face.facs.intensities)


def simulated(data: Path) -> str:
    """New samples, but from the statistics that the weights were fitted on."""
    faces = CodedFaces.load(data, seed=1)
    (peaks, coded), rests = faces.from_emotions(_SEQUENCES), faces.rests(_SEQUENCES)
    rests[:, SKIN] = faces.rng.choice(_london(data, held_out=True)["neutral"][:, SKIN], _SEQUENCES)
    codes = pd.DataFrame(coded, columns=[f"AU{number}" for number in faces.units])
    figures = pd.DataFrame(index=codes.columns)
    for given in (True, False):
        found = pd.DataFrame(
            read(rest + _ONSET * peak, rest if given else None) for rest, peak in zip(rests, peaks, strict=True)
        )
        kind = "neutral face given" if given else "estimated"
        scores = [agreement(codes[name].to_numpy(), found[name].to_numpy()) for name in codes]
        figures[f"AUC, {kind}"], figures[f"F1, {kind}"] = np.array([[*one["auc"], *one["f1"]] for one in scores]).T
        if given:
            together = f"AU6 and AU12 correlate at {found['AU6'].corr(found['AU12']):.2f}"
    figures.loc["Mean of the 13 common units"] = figures.loc[list(COMMON)].mean()
    table = markdown(
        ["Unit", *figures], ([name, *(f"{value:.2f}" for value in row)] for name, row in figures.iterrows())
    )
    return f"{table}\n\n{together}, and their codes at {codes['AU6'].corr(codes['AU12']):.2f}."


def _shares(cases: Mapping[str, pd.DataFrame]) -> str:
    """Per cent of each case's rows in which each unit is present."""
    shares = {case: 100 * (rows >= PRESENT).sum() / rows.count() for case, rows in cases.items()}
    rows = ([name, *(f"{share[name]:.0f}" for share in shares.values())] for name in action_units())
    return markdown(["Unit", *cases], [["Faces", *map(len, cases.values())], *rows])


def portraits(data: Path) -> str:
    """The half of the London Set that took no part in fitting."""
    looks = _london(data, held_out=True)

    def units(*prefixes: str, given: bool = True) -> pd.DataFrame:
        pairs = (
            pair
            for name in looks
            if name.startswith(prefixes)
            for pair in zip(looks[name], looks["neutral"], strict=True)
        )
        return pd.DataFrame(read(row[None], rest if given else None) for row, rest in pairs if np.isfinite(row[0]))

    return _shares(
        {
            "Smiling": units("smiling"),
            "Smiling, no baseline": units("smiling", given=False),
            "Neutral, no baseline": units("neutral", given=False),
            "Warped to a turn": units("turned"),
            "Warped to a nod": units("lowered", "raised"),
        }
    )


def unposed(data: Path) -> str:
    found = ferplus(data, "test", EMOTIONS, 300)
    return _shares({name.capitalize(): pd.DataFrame(read(row[None], None) for row in found[name]) for name in found})


def _javanese(data: Path, *, given: bool) -> pd.DataFrame:
    """The frames of sentences 2 to 4. The baseline is sentence 1's neutral clip, or is estimated from these."""
    clips = pd.read_csv(ROOT / "data_manifests" / "javanese.csv", dtype=str)[["path", "person"]]
    clips = clips[~clips["path"].str.contains(r"^\d+-01-")]
    with tempfile.TemporaryDirectory() as folder:
        manifest = Path(folder) / "clips.csv"
        (clips.assign(neutral=clips["person"] + "-01-01_01.mp4") if given else clips).to_csv(manifest, index=False)
        frames = semo_av.analyze(manifest, root=data / "javanese", model="none", modality="face", jobs=1).frames
    return frames[frames["face_seen"] == 1].rename(columns={facs_column(name): name for name in action_units()})


def videos(data: Path) -> str:
    frames, estimated = _javanese(data, given=True), _javanese(data, given=False)

    def acted(rows: pd.DataFrame, emotion: int) -> pd.DataFrame:
        return rows[rows["path"].str.contains(f"-0{emotion}_")]

    calm = acted(frames, 1)
    cases = {
        "Neutral": calm,
        "Neutral, in a blink": calm[calm["AU45"] >= PRESENT],
        "Neutral, head moved over 5°": calm[np.hypot(calm["head_yaw_rel"], calm["head_pitch_rel"]) > 5],
        "Neutral, baseline estimated": acted(estimated, 1),
        "Happy": acted(frames, 3),
        "Surprised": acted(frames, 4),
        "Sad": acted(frames, 2),
    }
    together = f"Over all these clips' frames, AU6 and AU12 correlate at {frames['AU6'].corr(frames['AU12']):.2f}."
    return f"{_shares({case: rows[list(action_units())] for case, rows in cases.items()})}\n\n{together}"


if __name__ == "__main__":
    rebuild(ROOT / "docs" / "methods" / "facs.md", (simulated, portraits, unposed, videos), __doc__)
