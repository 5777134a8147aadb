"""Every trained source, the names that ``--model`` takes, and a model folder's ``model.json``."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from semo_av.errors import InputError, UsageError, unknown
from semo_av.extractor import Extractor
from semo_av.formats.storage import file_digest, read_document, write_document
from semo_av.models.neural.stored import SHIPPED
from semo_av.sources.face_model import FaceModelSource
from semo_av.sources.face_network import FaceNetworkSource
from semo_av.sources.recurrent import RecurrentSource
from semo_av.sources.source import Ensemble, ModelChoice, Source, Stored, TrainingSet
from semo_av.sources.voice_chosen import ChosenVoiceSource
from semo_av.sources.voice_general import GeneralVoiceSource
from semo_av.sources.voice_model import VoiceModelSource
from semo_av.sources.whisper import WhisperSource
from semo_av.voice.extractors import WORDS
from semo_av.voice.neural.checkpoints import find_checkpoint, require_extra

SOURCES: tuple[type[Source], ...] = (
    VoiceModelSource,
    ChosenVoiceSource,
    FaceModelSource,
    FaceNetworkSource,
    GeneralVoiceSource,
    WhisperSource,
    RecurrentSource,
)
DEFAULT = ("voice", "face")
"""The shipped folders behind ``--model default``."""
NEURAL_MODELS = {
    "whisper": WhisperSource.kinds,
    "audio-encoder": ("audio_encoder",),
    "text-encoder": ("text_encoder",),
    "dual-encoder": RecurrentSource.kinds,
}
"""The kinds that each further name adds to those."""
NEURAL_KINDS = (*WhisperSource.kinds, *RecurrentSource.kinds)
DEFAULT_RECOGNIZER = "openai/whisper-base"

FORMAT_VERSION = 1
FILE_NAME = "model.json"
_KINDS = {kind: source for source in SOURCES for kind in source.kinds}
_FILES_BEFORE_THE_LIST = {
    "voice_model": ["voice_model.json"],
    "chosen_voice_model": ["chosen_features.json", "chosen_features.npz", "chosen/voice_model.json"],
    "face_model": ["face_model.json"],
    "general_voice_model": ["general/voice_model.json"],
    **{kind: [f"{kind}.json", f"{kind}.npz"] for kind in NEURAL_KINDS},
}
"""Releases up to 0.2.0 wrote no ``model.json``, and their sources are known by these."""


def model_folder(choice: ModelChoice) -> Path | None:
    """The user's own folder, or `None` for a model that has a name."""
    names = ("default", "none", *NEURAL_MODELS)
    if choice.model is None or choice.model in names:
        return None
    folder = Path(choice.model)
    if not folder.is_dir():
        raise UsageError(f"{folder}: no such folder, and {unknown('model', str(choice.model), names)}")
    if not any(folder.glob("*.json")):
        raise UsageError(f"{folder}: the folder holds no model; make one with 'semo-av train'")
    return folder


def load_ensemble(choice: ModelChoice) -> Ensemble:
    """Nothing of the neural extra is imported, or needed, unless the model or the choice asks for it."""
    own, name = model_folder(choice), str(choice.model or "default")
    folders = [own] if own else [] if name == "none" else [SHIPPED / part for part in DEFAULT]
    entries = [entry for folder in folders for entry in _entries(folder)]
    asked = tuple(one.kind for one in entries if one.kind in NEURAL_KINDS) if own else NEURAL_MODELS.get(name, ())
    _check(choice, asked, is_named=own is None)
    if not own and name == "whisper" and not choice.training:
        entries += _entries(SHIPPED / "whisper")
    if choice.transcribe and "text_encoder" not in asked and name != "none":
        entries += _entries(SHIPPED / "text")
    start = Ensemble(tuple(_load(entry, choice) for entry in entries), choice, asked if choice.training else ())
    if choice.training:
        needs = [extractor for source in SOURCES for extractor in source.training_needs(start)]
    else:
        needs = [need.extractor for source in start.sources for need in source.needs]
    needs += [_words(choice)] if choice.transcribe else []
    return replace(start, needs=tuple(dict.fromkeys(one for one in needs if not one.always)))


def fit_sources(trials: TrainingSet, start: Ensemble) -> Ensemble:
    """Each source that is wanted, and that these trials are enough for."""
    wanted = () if start.choice.model == "none" else SOURCES
    return replace(start, sources=tuple(fitted for source in wanted for fitted in source.fit(trials, start)))


def save_sources(sources: Iterable[Source], folder: Path) -> None:
    listed = [
        {
            "kind": source.kind,
            "files": source.save(folder),
            "needs": {one.extractor.name: {"version": one.version, "columns": one.names} for one in source.needs},
        }
        for source in sources
    ]
    write_document(folder / FILE_NAME, "model", FORMAT_VERSION, {"sources": listed}, indent=None)


def load_sources(folder: Path) -> tuple[Source, ...]:
    return tuple(_load(entry, ModelChoice()) for entry in _entries(folder))


def _entries(folder: Path) -> list[Stored]:
    path = folder / FILE_NAME
    listed: Any = (
        read_document(path, "model", FORMAT_VERSION).get("sources")
        if path.is_file()
        else [
            {"kind": kind, "files": files, "needs": {}}
            for kind, files in _FILES_BEFORE_THE_LIST.items()
            if (folder / files[0]).is_file()
        ]
    )
    try:
        if strangers := {one["kind"] for one in listed} - _KINDS.keys():
            raise InputError(f"{path}: this release has no source '{strangers.pop()}'; upgrade semo-av")
        return [Stored(folder, one["kind"], dict(one["needs"]), _digest(folder, one["files"])) for one in listed]
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path}: the list of sources is damaged ({error!r}); train the model again") from error


def _digest(folder: Path, names: Sequence[str]) -> str:
    if missing := [folder / name for name in names if not (folder / name).is_file()]:
        raise InputError(f"{missing[0]}: no such file, and the model needs it")
    return file_digest(*(folder / name for name in names))


def _load(stored: Stored, choice: ModelChoice) -> Source:
    try:
        source = _KINDS[stored.kind].load(stored, choice)
        for need in source.needs:
            need.extractor.positions(need.names, need.version)
    except (ValueError, TypeError, AttributeError) as error:
        name = stored.kind.replace("_", " ")
        raise InputError(f"{stored.folder}: its {name} cannot be used: {error}; train it again") from error
    return replace(source, fingerprint=stored.fingerprint)


def _check(choice: ModelChoice, asked: Sequence[str], *, is_named: bool) -> None:
    if choice.encoder and "whisper_model" not in asked:
        raise UsageError("--encoder goes with --model whisper, or with a folder that was trained with it")
    if (choice.recognizer or choice.language) and not choice.transcribe:
        raise UsageError("--recognizer and --language go with --transcribe")
    if is_named and asked and choice.model != "whisper" and not choice.training:
        advice = "fit one with 'semo-av train' or 'semo-av evaluate --train'"
        raise UsageError(f"no {choice.model} is shipped for --model; {advice}")
    if asked or choice.transcribe:
        require_extra(f"--model {choice.model}" if asked else "--transcribe")


def _words(choice: ModelChoice) -> Extractor:
    checkpoint, language = find_checkpoint(os.fspath(choice.recognizer or DEFAULT_RECOGNIZER)), choice.language
    if language not in (None, *(known := checkpoint.languages)):
        raise UsageError(f"{unknown('language code', str(language), known)} Codes have two letters, as in en or de.")
    return WORDS.using(recognizer=(checkpoint.name, checkpoint.fingerprint(decoder=True)), language=language)
