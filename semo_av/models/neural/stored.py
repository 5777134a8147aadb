"""A neural model on disk: a JSON document, and its arrays beside it. Neither can hold code."""

import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from semo_av.errors import InputError
from semo_av.formats.storage import read_document, whole_file, write_document

FORMAT_VERSION = 1
SHIPPED = Path(__file__).parents[1] / "shipped"
_MOST_BYTES = 500_000_000
_DAMAGE = (
    LookupError,
    TypeError,
    ValueError,
    ArithmeticError,
    RuntimeError,
    MemoryError,
    zipfile.BadZipFile,
    zlib.error,
)


def save_model(folder: Path, name: str, content: Mapping[str, Any], arrays: Mapping[str, Any]) -> list[str]:
    """Returns the names of the two files."""
    with whole_file(folder / f"{name}.npz") as partial, partial.open("wb") as stream:
        np.savez_compressed(stream, **arrays)
    write_document(folder / f"{name}.json", name.replace("_", " "), FORMAT_VERSION, content, indent=None)
    return [f"{name}.json", f"{name}.npz"]


@contextmanager
def opened_model(folder: Path, name: str) -> Iterator[tuple[dict[str, Any], dict[str, np.ndarray]]]:
    """Yield the document and the arrays. Parts that the caller finds missing or unfit are reported as damage."""
    path = folder / f"{name}.npz"
    content = read_document(folder / f"{name}.json", name.replace("_", " "), FORMAT_VERSION)
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > _MOST_BYTES:
                raise InputError(f"{path}: the arrays are larger than the limit of {_MOST_BYTES // 10**6} MB")
        with np.load(path, allow_pickle=False) as arrays:
            yield content, dict(arrays)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from error
    except _DAMAGE as error:
        raise InputError(f"{path}: the model is damaged ({str(error)[:200]}); train it again") from error
