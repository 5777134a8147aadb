"""The shipped voice recipe, fitted again without some of its people and judged on those people."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from scripts.build_voice_model import fit_norms, fit_source, fit_weights
from scripts.build_whisper_head import fit_head, training_speech
from scripts.corpus_listings import SCRATCH, corpus_listing
from scripts.voice_corpora import FOLDS, ORDINARY, RECORDED, Take, fold_of, measure_takes, training_takes
from semo_av.analysis.case import Case
from semo_av.analysis.method import Method, load_method
from semo_av.batch.options import Options
from semo_av.media.info import MediaInfo
from semo_av.models.neural.stored import SHIPPED
from semo_av.people.person import Person
from semo_av.sources.registry import load_sources, save_sources
from semo_av.training.dataset import Dataset, Listing
from semo_av.training.saving import new_folder
from semo_av.voice.extractors import WHISPER
from semo_av.voice.neural.rows import UtteranceRows


def left_out(data: Path, corpus: str) -> tuple[Listing, Method]:
    """The method from the other corpora, and this corpus's trials of the emotions that they have."""
    method = _refitted(data, f"without-{corpus}", lambda take: take.corpus != corpus)
    return corpus_listing(data, corpus, method.models[0].emotions), method


def without_fold(data: Path, fold: int) -> Method:
    """The method that lacks a fifth of CREMA-D's actors and a fifth of the readers: those of `fold_of`."""
    return _refitted(data, f"fold-{fold}", lambda take: _is_kept(data, take, fold))


def unseen_actors(data: Path, listing: Listing) -> Iterator[tuple[np.ndarray, Method]]:
    """For each fold of CREMA-D's people, which of the listing's trials are theirs, and the method that lacks them."""
    folds = np.array([fold_of(data, "crema-d")[person] for person in listing.named_people()])
    return ((folds == fold, without_fold(data, fold)) for fold in range(FOLDS))


def with_whisper(data: Path, fold: int) -> Method:
    """`without_fold`, joined by a Whisper head that lacks the same people."""
    folder = SCRATCH / f"heads-{load_sources(SHIPPED / 'whisper')[0].fingerprint[:12]}" / str(fold)
    if not folder.exists():
        with new_folder(folder) as partial:
            save_sources([fit_head([one for one in training_speech(data) if _is_kept(data, one, fold)])], partial)
    method = without_fold(data, fold)
    return method.with_models([*method.models, *load_sources(folder)])


def as_recorded(data: Path, listing: Listing, heard: Callable[..., list[Take]] = measure_takes) -> Dataset:
    """The listing's trials, from the measurements that ``heard`` has kept of them without any simulated set-up."""
    takes = {take.recording: take for take in heard(data, listing.path.stem, [RECORDED])}
    cases = {}
    for position, trial in enumerate(listing.trials):
        if take := takes.get(trial.path.stem):
            end_s = float(take.voice.end_s[-1])
            person = Person(0.0, end_s, np.zeros(1), np.full(1, end_s), None, take.voice, extracted=extracted([take]))
            cases[position] = Case(
                trial, MediaInfo(trial.path, "audio", end_s, channels=1), person, content_hash=trial.name
            )
    return Dataset(tuple(cases.values()), np.array(list(cases)), Options("voice"))


def extracted(takes: Sequence[Take]) -> dict[str, UtteranceRows]:
    """Whisper's rows, for a person who is made of these takes."""
    rows = [row for one in takes if one.layers is not None for row in zip(one.voice.start_s, one.layers, strict=True)]
    return {WHISPER.name: UtteranceRows.of(rows)} if rows else {}


def _is_kept(data: Path, take: Take, fold: int) -> bool:
    return take.corpus not in ("crema-d", ORDINARY) or fold_of(data, take.corpus)[take.person] != fold


def _refitted(data: Path, name: str, keep: Callable[[Take], bool]) -> Method:
    """Fits are kept until the shipped model changes."""
    shipped = load_method()
    folder = SCRATCH / f"refits-{shipped.fingerprints['voice_model'][:12]}" / name
    if not folder.exists():
        takes = list(filter(keep, training_takes(data)))
        norms = fit_norms(takes)
        with new_folder(folder) as partial:
            refitted = Method(fit_weights(takes, norms), shipped.face_norms, norms)
            refitted.with_models([fit_source(takes)]).save(partial)
    method = load_method(model=folder)
    known = set(method.models[0].emotions)
    fitted = [rule for rule in method.rules.rules if rule.source == "voice_rules" and known >= set(rule.keys.emotion)]
    return replace(method, rules=replace(shipped.rules, rules=tuple(fitted)))
