"""The shipped voice recipe, fitted again without some of its people and judged on those people."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from scripts.build_voice_model import as_source, fit_model, fit_norms, fit_weights
from scripts.build_whisper_head import encoded, fit_head, untrained
from scripts.corpus_listings import SCRATCH, corpus_listing
from scripts.voice_corpora import CORPORA, RECORDED, Take, measure_takes
from semo_av.analysis.case import Case
from semo_av.analysis.method import Method, load_method
from semo_av.batch.options import Options
from semo_av.media.info import MediaInfo
from semo_av.models.neural.stored import SHIPPED
from semo_av.people.person import Person
from semo_av.sources.registry import load_sources, save_sources
from semo_av.training.dataset import Dataset, Listing
from semo_av.training.folds import person_folds
from semo_av.training.saving import new_folder

_takes = cache(measure_takes)


def left_out(data: Path, corpus: str) -> tuple[Listing, Method]:
    """The method from the other corpora, and this corpus's trials of the emotions that they have."""
    method = _refitted(data, f"without-{corpus}", lambda take: take.corpus != corpus)
    return corpus_listing(data, corpus, method.models[0].emotions), method


def unseen_actors(data: Path, listing: Listing) -> Iterator[tuple[np.ndarray, Method]]:
    """For each fold of the listing's people, its trials, and the method from everybody else in all corpora."""
    people, corpus = np.array(listing.named_people()), listing.path.stem
    for fold in person_folds(people.tolist()):
        tested = {(corpus, person) for person in people[fold.test]}
        name = f"{corpus}-fold-{fold.name}"
        yield fold.test, _refitted(data, name, lambda take, tested=tested: (take.corpus, take.person) not in tested)


def unseen_by_whisper(data: Path, corpus: str) -> Iterator[tuple[Dataset, Method]]:
    """The folds of `unseen_actors`, measured for Whisper, and each method joined by a head from the same people."""
    datasets = {name: encoded(data, name) for name in CORPORA}
    own = datasets.pop(corpus)
    kept = SCRATCH / f"heads-{load_sources(SHIPPED / 'whisper')[0].fingerprint[:12]}"
    for number, (test, method) in enumerate(unseen_actors(data, corpus_listing(data, corpus))):
        if not (folder := kept / f"{corpus}-{number}").exists():
            with new_folder(folder) as partial:
                save_sources([fit_head([own.select(~test[own.positions]), *datasets.values()], untrained())], partial)
        yield own.select(test[own.positions]), method.with_models([*method.models, *load_sources(folder)])


def as_recorded(data: Path, listing: Listing) -> Dataset:
    """The listing's trials, from the measurements that training made of them without any simulated set-up."""
    voices = {take.recording: take.voice for take in _takes(data, listing.path.stem) if take.setup == RECORDED}
    cases = {}
    for position, trial in enumerate(listing.trials):
        if voice := voices.get(trial.path.stem):
            end_s = float(voice.end_s[-1])
            person = Person(0.0, end_s, np.zeros(1), np.full(1, end_s), None, voice)
            cases[position] = Case(trial, MediaInfo(trial.path, "audio", end_s), person, content_hash=trial.name)
    return Dataset(tuple(cases.values()), np.array(list(cases)), Options("voice"))


def _refitted(data: Path, name: str, keep: Callable[[Take], bool]) -> Method:
    """Fits are kept until the shipped model changes."""
    shipped = load_method()
    folder = SCRATCH / f"refits-{shipped.fingerprints['voice_model'][:12]}" / name
    if not folder.exists():
        takes = [take for corpus in CORPORA for take in _takes(data, corpus) if keep(take)]
        norms = fit_norms(takes)
        with new_folder(folder) as partial:
            refitted = Method(fit_weights(takes, norms), shipped.face_norms, norms)
            refitted.with_models([as_source(fit_model(takes))]).save(partial)
    method = load_method(model=folder)
    known = set(method.models[0].emotions)
    fitted = [rule for rule in method.rules.rules if rule.source == "voice_rules" and known >= set(rule.keys.emotion)]
    return replace(method, rules=replace(shipped.rules, rules=tuple(fitted)))
