"""What the studio's folder holds: results, recordings, manifests, rule sets, models and baselines."""

import os
import re
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from semo_av.errors import InputError, UsageError
from semo_av.formats.manifest import is_manifest
from semo_av.measuring.session_facts import SessionFacts
from semo_av.media.discovery import AUDIO_SUFFIXES, VIDEO_SUFFIXES, is_session
from semo_av.outputs.folders import locked
from semo_av.outputs.record import RECORD
from semo_av.rules.loading import SHIPPED
from semo_av.sources.registry import FILE_NAME, NEURAL_MODELS
from semo_av.studio.labels import PEOPLE
from semo_av.studio.routing import Nothing, action
from semo_av.studio.workspace import Workspace

MOST_ENTRIES = 50_000
"""The search goes level by level, and stops after this many files and folders."""
_FOLDERS = ("results", "sessions", "rules", "models")
_SHIPPED_MODELS = ("default", "none", "whisper")
_HEAD_BYTES = 4000
_NOT_DATA = ("node_modules", "site-packages", "__pycache__")
_RULE_FILE = re.compile(
    rb"^(\xef\xbb\xbf)?(rules|units|extends|fusion|settings|prior|- id)\s*:", re.MULTILINE | re.IGNORECASE
)
_MANIFEST = re.compile(rb"^(?=.*(path|file))(?=.*emotion)(?!.*confidence)", re.MULTILINE | re.IGNORECASE)


def list_folder(workspace: Workspace, _: Nothing | None = None) -> dict[str, Any]:
    """Each kind's names. Results come newest first."""
    found: dict[str, set[Path]] = {kind: set() for kind in (*_FOLDERS, "recordings", "manifests", "baselines")}
    for path in _files(workspace.root):
        if kind := _kind(path):
            found[kind].add(path.parent if kind in _FOLDERS else path)
    open_sessions = set(filter(_is_open, found["sessions"] - {results.parent for results in found["results"]}))
    found["running"] = set(filter(_is_running, open_sessions))
    found["unfinished"] = open_sessions - found["running"]
    listing = {kind: sorted(map(workspace.name, paths)) for kind, paths in found.items()}
    listing["results"].sort(key=lambda name: -(workspace.root / name / RECORD).stat().st_mtime)
    # "./default" is the user's own folder of that name.
    for kind, named in (("rules", SHIPPED), ("models", _SHIPPED_MODELS)):
        listing[kind] = [*named, *(f"./{name}" if name in named else name for name in listing[kind])]
    return listing


def rules_location(workspace: Workspace, name: str) -> str | Path:
    return name if name in SHIPPED else workspace.path(name)


def model_location(workspace: Workspace, name: str) -> str | Path:
    return name if name in (*_SHIPPED_MODELS, *NEURAL_MODELS) else workspace.path(name)


def _is_open(session: Path) -> bool:
    """One that ended with nothing in it has no results, and no need of finishing."""
    try:
        return not SessionFacts.load(session).finished
    except InputError:
        return True


def _is_running(session: Path) -> bool:
    """A session holds its folder's lock, in this studio or in any other program."""
    try:
        with locked(session):
            return False
    except (UsageError, OSError) as error:
        return isinstance(error, UsageError)


def _files(root: Path) -> Iterator[Path]:
    folders, count = deque([root]), 0
    while folders and count < MOST_ENTRIES:
        try:
            entries = list(os.scandir(folders.popleft()))
        except OSError:
            continue
        count += len(entries)
        for entry in entries:
            if entry.name.startswith(".") or entry.name in _NOT_DATA or not entry.name.isprintable():
                continue
            if entry.is_dir(follow_symlinks=False):
                folders.append(Path(entry))
            elif entry.is_file(follow_symlinks=False):
                yield Path(entry)


def _kind(path: Path) -> str | None:
    suffix = path.suffix.lower()
    if path.name == RECORD:
        return "results"
    if path.name in (FILE_NAME, "training.json") and (path.parent / "voice_norms.json").exists():
        return "models"
    if suffix == ".semo" and is_session(path.parent):
        return "sessions"
    if suffix in VIDEO_SUFFIXES | AUDIO_SUFFIXES:
        is_ours = (path.parent / RECORD).exists() or is_session(path.parent)
        return None if is_ours else "recordings"
    if suffix == ".json" and b'"format": "semo-av baseline"' in _head(path):
        return "baselines"
    if suffix in (".yaml", ".yml") and _RULE_FILE.search(_head(path)):
        return "rules"
    return (
        "manifests"
        if is_manifest(path) and path.name != PEOPLE and _MANIFEST.search(_head(path).replace(b"\0", b""))
        else None
    )


def _head(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            return stream.read(_HEAD_BYTES)
    except OSError:
        return b""


routes = [action("/library", Nothing, list_folder)]
