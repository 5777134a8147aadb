"""semo-av cache: see and remove cached measurements."""

import contextlib
from pathlib import Path
from typing import Annotated

import typer

from semo_av.cli.terminal import warn
from semo_av.errors import InputError, UsageError, unknown

command = typer.Typer(help="See and remove cached measurements.", no_args_is_help=True)


@command.command()
def info() -> None:
    """Show where the cache is and how much it holds."""
    from semo_av.measuring.cache import Cache

    cache = Cache()
    usage = cache.usage()
    print(f"folder: {cache.folder}")
    print(f"recordings: {usage.recordings}")
    print(f"size: {usage.size_bytes / 1e6:.1f} MB of {cache.limit_bytes / 1e9:g} GB")


@command.command()
def forget(
    inputs: Annotated[list[Path], typer.Argument(help="Recordings, folders of them, or manifests.")],
    person: Annotated[str | None, typer.Option(help="Only the manifest rows of this person.")] = None,
    root: Annotated[Path | None, typer.Option(help="The folder that a manifest's paths start from.")] = None,
) -> None:
    """Remove all that was measured in some recordings, under any settings. The recordings are not touched."""
    from semo_av.measuring.cache import Cache

    cache = Cache()
    paths = dict.fromkeys(path for given in inputs for path in _recordings(given, person, root))
    removed = {path: cache.forget(path) for path in paths}
    for given in inputs:
        if given in removed and not given.is_file():
            removed[given] += cache.forget_below(given)
    print(f"recordings removed from the cache: {sum(removed.values())}")
    # A mistyped name must not pass for a removal.
    strangers = [path for path, count in removed.items() if not count and not path.exists()]
    for path in strangers:
        warn(f"{path}: no such file, and the cache knows of none at that path")
    raise typer.Exit(1 if strangers else 0)


@command.command()
def clear() -> None:
    """Remove every cached measurement."""
    from semo_av.measuring.cache import Cache

    cache = Cache()
    count = cache.usage().recordings
    cache.clear()
    print(f"recordings removed from the cache: {count}")


def _recordings(given: Path, person: str | None, root: Path | None) -> list[Path]:
    from semo_av.formats.manifest import is_manifest, read_manifest
    from semo_av.media.discovery import find_recordings

    if not is_manifest(given):
        if person is not None:
            raise UsageError(f"{given}: --person needs a manifest, which says whose recording is whose")
        with contextlib.suppress(InputError):  # A folder that is empty by now may have held recordings.
            return [*find_recordings(given), given]
        return [given]
    trials = read_manifest(given, root)
    chosen = [trial for trial in trials if person in (None, trial.person)]
    if not chosen:
        raise UsageError(f"{given}: {unknown('person', str(person), {trial.person for trial in trials} - {''})}")
    neutrals = [trial.neutral for trial in chosen if isinstance(trial.neutral, Path)]
    return [*(trial.path for trial in chosen), *(path for path in neutrals if path.suffix.lower() != ".json")]
