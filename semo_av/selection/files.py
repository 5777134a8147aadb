"""Writing one table to a file that the user names."""

import filecmp
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from semo_av.errors import UsageError
from semo_av.formats.storage import whole_file


@contextmanager
def new_table(path: Path, inputs: Iterable[Path], suffixes: Sequence[str], *, overwrite: bool) -> Iterator[Path]:
    """Yield where to write. A file that is already there may hold the user's own work, such as labels typed into it."""
    if path.suffix.lower() not in suffixes or path.is_dir():
        raise UsageError(f"{path}: the output must be a file whose name ends in {' or '.join(suffixes)}")
    if path.exists() and any(given.exists() and path.samefile(given) for given in inputs):
        raise UsageError(f"{path}: this is one of the inputs; choose another name for the output")
    with whole_file(path) as partial:
        yield partial
        if not overwrite and path.exists() and not filecmp.cmp(path, partial, shallow=False):
            raise UsageError(f"{path}: the file exists and differs; choose another name, or add --overwrite")
