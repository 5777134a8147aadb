"""Writing what was fitted into a folder that `--model` or `--rules` reads."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from semo_av.analysis.method import Method
from semo_av.errors import UsageError
from semo_av.formats.storage import write_document
from semo_av.outputs.record import versions
from semo_av.training.dataset import Dataset, Listing
from semo_av.training.provenance import FORMAT_VERSION, RECORD, people_of


@contextmanager
def new_folder(folder: Path) -> Iterator[Path]:
    """Yield a folder that takes this name once it is whole. Results may rest on an old model, so none is replaced."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UsageError(f"{folder}: it exists and is not an empty folder; choose another, or remove it first")
    folder = folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", suffix=".partial", dir=folder.parent) as scratch:
        (partial := Path(scratch, "new")).mkdir()
        yield partial
        if folder.exists():
            folder.rmdir()
        partial.rename(folder)


@dataclass(frozen=True)
class TrainedModel:
    """What `semo_av.train` returns. It can be given wherever a model's folder can."""

    folder: Path
    sources: tuple[str, ...]
    emotions: tuple[str, ...]
    people: int
    notes: tuple[str, ...]
    failures: tuple[str, ...]
    """Why some trials could not be used."""

    @classmethod
    def of(cls, folder: Path, method: Method, dataset: Dataset) -> Self:
        chosen, sources, notes = (
            method.ensemble.choice.features,
            tuple(one.name for one in method.models),
            list(dataset.cases[0].trial.notes),
        )
        if chosen.voice and "voice_model" in sources:
            notes.append(f"The voice model reads {chosen.voice}")
        if chosen.face and any(case.person.face for case in dataset.cases):
            notes.append(f"The face rules read {chosen.face}")
        return cls(folder, sources, method.emotions, len(set(dataset.people)), tuple(notes), dataset.failures)

    def __fspath__(self) -> str:
        return str(self.folder)


def save_record(listing: Listing, dataset: Dataset, folder: Path) -> None:
    """What was trained on. `evaluate` reads the people, to say when it scores them."""
    labelled = [case.trial for case in dataset.cases if case.trial.label]
    content = {
        "manifest": listing.path.name,
        "trials": {emotion: int((dataset.labels == emotion).sum()) for emotion in dataset.emotions},
        "people": people_of(labelled),
        **{name: getattr(dataset.options, name) for name in ("modality", "baseline", "fps")},
        "versions": versions(),
    }
    write_document(folder / RECORD, "training", FORMAT_VERSION, content)
