"""Finding a pretrained Whisper, by its name on Hugging Face or as a folder, without importing torch."""

import hashlib
import json
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from semo_av.errors import InputError, missing_extra

WEIGHTS = "model.safetensors"
_PACKAGES = ("torch", "transformers", "safetensors", "huggingface_hub")
_SIZES = ("encoder_layers", "decoder_layers", "encoder_attention_heads", "num_mel_bins")


def require_extra(use: str) -> None:
    if not all(map(find_spec, _PACKAGES)):
        raise missing_extra(use, "neural")


@dataclass(frozen=True)
class Checkpoint:
    name: str
    """What finds it again: its name on the hub, or its folder's absolute path."""
    folder: Path
    config: dict[str, Any]

    @property
    def middle_layers(self) -> range:
        """The encoder's layers, from 1, that a head may read. Earlier ones hear the voice, and later ones the words."""
        depth = self.config["encoder_layers"]
        return range(round(0.42 * depth), round(0.67 * depth) + 1)

    @property
    def languages(self) -> list[str]:
        """The codes of the languages that it transcribes."""
        tokens = _settings(self.folder / "generation_config.json").get("lang_to_id", ["<|en|>"])
        return [token.strip("<|>") for token in tokens]

    def fingerprint(self, *, decoder: bool = False) -> str:
        """Tells checkpoints apart by one small tensor of each layer, whatever their names and their precision."""
        from safetensors import SafetensorError, safe_open

        layers = [f"encoder.layers.{at}" for at in range(self.middle_layers[-1])]
        layers += [f"decoder.layers.{at}" for at in range(self.config["decoder_layers"])] if decoder else []
        try:
            with safe_open(self.folder / WEIGHTS, "numpy") as stored:
                biases = [stored.get_tensor(f"model.{layer}.fc2.bias").astype("<f2").tobytes() for layer in layers]
        except (SafetensorError, OSError, TypeError) as error:
            raise InputError(f"{self.folder / WEIGHTS}: not Whisper's weights in 16 or 32 bits ({error})") from error
        return hashlib.sha256(b"".join(biases)).hexdigest()[:16]


@cache
def find_checkpoint(name: str) -> Checkpoint:
    if Path(name).is_dir():
        name = str(folder := Path(name).resolve())
    else:
        folder = from_hub(name)
    config = _settings(folder / "config.json")
    if config.get("model_type") != "whisper" or not all(isinstance(config.get(key), int) for key in _SIZES):
        raise InputError(f"{name}: not a Whisper model")
    return Checkpoint(name, folder, config)


def _settings(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; a Whisper model's folder has this file") from error
    except (ValueError, TypeError, RecursionError) as error:
        raise InputError(f"{path}: not a Whisper model's settings: {error}") from error


def from_hub(name: str) -> Path:
    """The model's folder in Hugging Face's cache. The network is used only until it is there."""
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    try:
        if isinstance(held := try_to_load_from_cache(name, WEIGHTS), str):
            return Path(held).parent
        # The weights come last, so that their presence means that the rest is there too.
        snapshot_download(name, allow_patterns=["*.json", "*.txt"])
        return Path(snapshot_download(name, allow_patterns=[WEIGHTS]))
    except Exception as error:  # The hub's client raises its own errors, its HTTP library's and the system's.
        cause = (str(error).strip() or type(error).__name__).splitlines()[0]
        raise InputError(
            f"{name}: no such folder, and it could not be downloaded from Hugging Face ({cause}). On a computer "
            f"that is online, run 'hf download {name} --local-dir DIR', and give DIR as --encoder or --recognizer"
        ) from error
