"""Writing files whole or not at all, and reading our versioned JSON formats."""

import hashlib
import itertools
import json
import os
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NoReturn

from semo_av.errors import InputError


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Yield a temporary path that becomes ``path`` only when the block ends without an error."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        yield partial
        with suppress(OSError):  # A file that its owner has made private stays so. Some disks keep no modes.
            partial.chmod(path.stat().st_mode & 0o777 | 0o200)
        partial.replace(path)
    except OSError as error:
        # The user knows nothing of the temporary name, and a full disk names no file at all.
        if error.errno and error.filename in (partial, str(partial), None):
            raise OSError(error.errno, os.strerror(error.errno), str(path)) from error
        raise
    finally:
        partial.unlink(missing_ok=True)


def file_digest(*paths: Path) -> str:
    """The SHA-256 of the files' bytes, one file after another."""
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as stream:
            hashlib.file_digest(stream, lambda: digest)
    return digest.hexdigest()


def write_text(path: Path, text: str) -> None:
    """The bytes of a file name that is not UTF-8 are written as escapes, which JSON reads back."""
    with whole_file(path) as partial:
        partial.write_text(text, encoding="utf-8", errors="backslashreplace", newline="")


def write_document(path: Path, kind: str, version: int, content: Mapping[str, Any], *, indent: int | None = 1) -> None:
    """Write JSON that states its own kind and format version. Missing numbers must be ``None``."""
    write_text(path, _json(_stated(kind, version, content), indent) + "\n")


@contextmanager
def growing_document(
    path: Path, kind: str, version: int, content: Mapping[str, Any], key: str
) -> Iterator[Callable[[Any], None]]:
    """As `write_document`, with a last ``key`` whose list the yielded function adds to, an item on each line."""
    separators = itertools.chain(["\n"], itertools.repeat(",\n"))
    with (
        whole_file(path) as partial,
        partial.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file,
    ):
        file.write(_json(_stated(kind, version, content) | {key: []}, 1).removesuffix("]\n}"))
        yield lambda item: file.writelines([next(separators), _json(item, None)])
        file.write("\n ]\n}\n")


def _stated(kind: str, version: int, content: Mapping[str, Any]) -> dict[str, Any]:
    return {"format": f"semo-av {kind}", "format_version": version, **content}


def _json(value: Any, indent: int | None) -> str:
    return json.dumps(value, indent=indent, ensure_ascii=False, allow_nan=False)


def read_document(path: Path, kind: str, version: int) -> dict[str, Any]:
    """Read what `write_document` wrote, refusing another kind of file or a format newer than ``version``."""
    try:
        document = json.loads(path.read_bytes(), parse_constant=_refuse_constant)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid JSON: {error}") from error
    if not isinstance(document, dict) or document.get("format") != f"semo-av {kind}":
        raise InputError(f"{path}: not a semo-av {kind} file")
    if document.get("format_version") not in range(1, version + 1):
        raise InputError(
            f"{path}: {kind} format {document.get('format_version')} is not one that this release reads "
            f"(up to {version}); upgrade semo-av"
        )
    return document


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a number")
