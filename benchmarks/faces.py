"""Rebuild the tables of docs/methods/face-network.md: python -m benchmarks.faces DATA [SECTION ...]"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import pandas as pd

from benchmarks.pages import markdown, rebuild
from benchmarks.talkers import talkers
from scripts.build_face_defaults import fit_face
from scripts.corpus_listings import ROOT, SCRATCH, corpus_listing, in_each_mode
from scripts.face_checks import posed_samples, rule_scores
from scripts.face_corpora import LOOKS, FaceShapes, London, ferplus, ferplus_tiles
from scripts.face_norms import measured
from scripts.face_weights import LabelledFaces, strangers
from semo_av.analysis.method import Method, load_method
from semo_av.arrays import FloatArray
from semo_av.batch.inputs import Scope
from semo_av.batch.options import Options
from semo_av.emotions import EMOTIONS, NEUTRAL
from semo_av.fusion import winners
from semo_av.training.dataset import Dataset, measure, read_listing
from semo_av.training.provenance import FUSION_PEOPLE
from semo_av.training.verdicts import judge

_FACES = Options(modality="face")
_SOURCES = {"Default": None, "Network alone": "face_network", "Rules alone": "face_rules"}
_balanced = cache(lambda: load_method(prior="balanced"))


def _answers(dataset: Dataset, method: Method, allowed: Sequence[str] = EMOTIONS) -> Iterator[tuple[str, pd.Series]]:
    """For each of `_SOURCES`, whether each trial was read rightly. One with no face was not."""
    verdicts, columns = judge(dataset, method), [method.emotions.index(emotion) for emotion in allowed]
    for name, source in _SOURCES.items():
        best = winners((verdicts.only(source) if source else verdicts).scores()[:, columns])
        yield name, pd.Series(np.array([*allowed, ""])[best] == dataset.labels, dataset.labels)


def _recalls(right: pd.Series) -> list[str]:
    recalls = 100 * right.groupby(level=0).mean()
    return [f"{recalls.mean():.1f}", *(f"{recall:.0f}" for recall in recalls)]


def photographs(data: Path) -> str:
    """The test split's tiles as they come, a file each. A face counts where most votes went to the seven emotions."""
    tiles, votes = ferplus_tiles(data, "test")
    folder, kept = SCRATCH / "ferplus", np.flatnonzero(votes.sum(axis=1) > 5)
    if not (folder / "test.csv").exists():
        folder.mkdir(parents=True, exist_ok=True)
        for at in kept:
            cv2.imwrite(str(folder / f"face-{at}.png"), tiles[at])
        emotions = np.array(EMOTIONS)[votes[kept].argmax(axis=1)]
        table = pd.DataFrame({"path": [f"face-{at}.png" for at in kept], "person": kept, "emotion": emotions})
        table.to_csv(folder / "test.csv", index=False)
    dataset = measure(read_listing(folder / "test.csv", Scope()), _FACES)
    rows = [(name, *_recalls(right)) for name, right in _answers(dataset, _balanced())]
    return markdown((f"{len(dataset.cases):,} faces", "UAR", *map(str.capitalize, EMOTIONS)), rows)


def portraits(data: Path) -> str:
    """The people that the network has not seen, under norms and rules that are refitted without them."""
    london = London.measure(data)
    norms, rules = fit_face(ferplus(data, "train").usable(), london.training, FaceShapes.load(data))
    dataset = measure(corpus_listing(data, "london"), _FACES)
    dataset = dataset.select(~np.isin(dataset.people, london.training.people["face_id"]))
    right = dict(_answers(dataset, replace(_balanced(), rules=rules, face_norms=norms)))["Default"]
    table = pd.DataFrame({"right": right.to_numpy(), "emotion": right.index}, dataset.people)
    table = table.pivot(columns="emotion", values="right")[[*LOOKS.values()]]
    people = london.people.set_index("face_id").loc[table.index]
    rows = [
        (str(name).replace("_", " ").capitalize(), len(group), *group.sum())
        for groups in (pd.Series("all", table.index), people["face_gender"], people["face_eth"])
        for name, group in table.groupby(groups)
    ]
    return markdown(("Group", "People", "Neutral read as neutral", "Smiling read as happiness"), rows)


def videos(data: Path) -> str:
    rows = []
    for dataset in in_each_mode(measure(corpus_listing(data, "javanese"), _FACES)):
        unseen = ~np.isin(dataset.people, FUSION_PEOPLE)
        for name, right in _answers(dataset, _balanced(), dataset.emotions):
            uar, *recalls = _recalls(right)
            rows.append((dataset.options.baseline, name, uar, _recalls(right[unseen])[0], *recalls))
    emotions = map(str.capitalize, sorted(dataset.emotions))
    return markdown(("Baseline", "Sources", "UAR, all 10", "UAR, the other 5", *emotions), rows)


def samples(data: Path) -> str:
    """The rules on synthetic posed peaks. With a known rest, the emotions count in CK+'s shares, as they do there."""
    shapes, rests = FaceShapes.load(data), measured(London.measure(data).measures["neutral"])
    changes, targets = posed_samples(shapes, 1000)
    posed, rng = np.array(EMOTIONS) != NEUTRAL, np.random.default_rng(0)
    unknown = rng.choice(rests, len(changes)) + changes * rng.uniform(0.6, 1.1, (len(changes), 1))

    def accuracy(scores: FloatArray, shares: FloatArray) -> str:
        right = np.where(shares > 0, scores, -np.inf).argmax(axis=1) == targets.argmax(axis=1)
        return f"{100 * np.average(right, weights=targets @ shares):.1f}"

    rows = []
    for name in ("default", "thesis"):
        method = load_method(name, "none")
        known = rule_scores(method, LabelledFaces(changes, method.face_norms.neutral + changes, targets))
        guessed = rule_scores(method, strangers(method.face_norms, unknown, targets))
        counts, even = posed * [shapes.sequences[emotion] for emotion in EMOTIONS], np.ones(len(EMOTIONS))
        rows.append((f"`{name}`", accuracy(known, counts), accuracy(known, even), accuracy(guessed, even)))
    return markdown(
        ("Rules", "Known rest, six emotions", "Known rest, UAR of seven", "No baseline, UAR of seven"), rows
    )


if __name__ == "__main__":
    rebuild(ROOT / "docs" / "methods" / "face-network.md", (photographs, portraits, videos, talkers, samples), __doc__)
