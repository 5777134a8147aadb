"""From the user's choice of neural models to their sources of evidence, and to what they need measured."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from semo_av.errors import InputError, UsageError, unknown
from semo_av.measuring.listening import Listening
from semo_av.models.neural.head import WhisperHead
from semo_av.models.neural.stored import SHIPPED, fingerprint, holds
from semo_av.sources.whisper import RecurrentSource, WhisperSource
from semo_av.voice.neural.checkpoints import find_checkpoint, require_extra

DEFAULT_ENCODER, DEFAULT_RECOGNIZER = "openai/whisper-small", "openai/whisper-base"
WHISPER_MODEL = "whisper_model"
RECURRENT = ("audio_encoder", "text_encoder", "dual_encoder")
NEURAL_SOURCES = (WHISPER_MODEL, *RECURRENT)
NEURAL_MODELS = {
    "whisper": (WHISPER_MODEL,),
    "audio-encoder": ("audio_encoder",),
    "text-encoder": ("text_encoder",),
    "dual-encoder": RECURRENT,
}
"""The sources that each name for ``--model`` stands for."""


@dataclass(frozen=True)
class NeuralChoice:
    transcribe: bool = False
    language: str | None = None
    encoder: str | os.PathLike[str] | None = None
    """Where the voice model's Whisper is: a name on Hugging Face, or a folder."""
    recognizer: str | os.PathLike[str] | None = None
    training: bool = False
    """Whether the models are to be fitted anew, rather than loaded."""


@dataclass(frozen=True)
class NeuralParts:
    sources: tuple[WhisperSource | RecurrentSource, ...]
    listening: Listening
    to_train: tuple[str, ...]


def load_neural(model: str, folder: Path | None, choice: NeuralChoice) -> NeuralParts:
    """Nothing of the extra is imported, or needed, unless the model or the choice asks for it."""
    names = NEURAL_MODELS.get(model) or tuple(name for name in NEURAL_SOURCES if folder and holds(folder, name))
    _check(model, names, choice)
    home = SHIPPED / "whisper" if model in NEURAL_MODELS or folder is None else folder
    language = choice.language and choice.language.strip().casefold()
    sources: list[WhisperSource | RecurrentSource] = []
    listening = Listening(cepstra="audio_encoder" in names or "dual_encoder" in names)
    if WHISPER_MODEL in names:
        head = WhisperHead.load(home) if not choice.training or model not in NEURAL_MODELS else None
        listening = _with_encoder(listening, head, choice)
        sources += [WhisperSource(head, fingerprint(home, WHISPER_MODEL))] if head and not choice.training else []
    sources += [recurrent_source(home, name, language) for name in RECURRENT if name in names and not choice.training]
    if choice.transcribe:
        listening = _with_recognizer(listening, os.fspath(choice.recognizer or DEFAULT_RECOGNIZER), language)
        if "text_encoder" not in names and model != "none":
            sources.append(recurrent_source(language=language))
    return NeuralParts(tuple(sources), listening, names if choice.training else ())


def recurrent_source(
    folder: Path = SHIPPED / "text", name: str = "text_encoder", language: str | None = None
) -> RecurrentSource:
    """By default, the shipped English text encoder."""
    from semo_av.models.neural.recurrent import RecurrentModel

    return RecurrentSource(RecurrentModel.load(folder, name), fingerprint(folder, name), language)


def _check(model: str, names: tuple[str, ...], choice: NeuralChoice) -> None:
    if choice.encoder and WHISPER_MODEL not in names:
        raise UsageError("--encoder goes with --model whisper, or with a folder that was trained with it")
    if (choice.recognizer or choice.language) and not choice.transcribe:
        raise UsageError("--recognizer and --language go with --transcribe")
    if model in NEURAL_MODELS and model != "whisper" and not choice.training:
        raise UsageError(
            f"no {model} is shipped for --model; fit one with 'semo-av train' or 'semo-av evaluate --train'"
        )
    if names or choice.transcribe:
        require_extra(f"--model {model}" if names else "--transcribe")


def _with_encoder(listening: Listening, head: WhisperHead | None, choice: NeuralChoice) -> Listening:
    checkpoint = find_checkpoint(os.fspath(choice.encoder or (head.encoder if head else DEFAULT_ENCODER)))
    encoder = checkpoint.name, checkpoint.fingerprint()
    if head is None or choice.training:
        return replace(listening, encoder=encoder, depth=checkpoint.middle_layers[-1])
    if head.encoder_fingerprint != encoder[1]:
        raise InputError(
            f"{checkpoint.name}: the head was trained on other weights, those of {head.encoder}; "
            "give those as --encoder, or train a head on these"
        )
    return replace(listening, encoder=encoder, depth=head.layers[-1])


def _with_recognizer(listening: Listening, name: str, language: str | None) -> Listening:
    checkpoint = find_checkpoint(name)
    if language not in (None, *(known := checkpoint.languages)):
        raise UsageError(f"{unknown('language code', str(language), known)} Codes have two letters, as in en or de.")
    return replace(listening, recognizer=(checkpoint.name, checkpoint.fingerprint(decoder=True)), language=language)
