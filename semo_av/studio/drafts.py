"""Unsaved rule edits, and the Rules page's last choices. They are stored in the studio's folder, out of sight."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from semo_av.errors import InputError
from semo_av.formats.storage import read_document, write_document
from semo_av.studio.workspace import Workspace

FOLDER = ".semo-av-studio"
FORMAT_VERSION = 1
_DRAFT, _CHOICES = "rule draft", "studio choices"


@dataclass(frozen=True)
class Edits:
    saved: Mapping[str, str]
    """Each file as it was on disk when its edits began."""
    texts: Mapping[str, str]

    @property
    def edited(self) -> dict[str, str]:
        return {name: text for name, text in self.texts.items() if text != self.saved.get(name)}

    def over(self, disk: Mapping[str, str]) -> "Edits":
        """The same edits, with every other file as it is now. Edits follow a file that has been renamed."""
        saved, texts = dict(disk), dict(disk)
        for name, text in self.edited.items():
            base = self.saved.get(name)
            renamed = (other for other in disk if other not in self.texts and disk[other] == base)
            name = name if name in disk else next(renamed, name)
            texts[name] = text
            if name in disk and text != disk[name]:
                saved[name] = base or ""
        return Edits(saved, dict(sorted(texts.items())))

    def conflicts(self, disk: Mapping[str, str]) -> dict[str, str]:
        """The text on disk of each edited file that has changed there too."""
        return {name: disk[name] for name in self.edited if name in disk and disk[name] != self.saved[name]}


def stored_edits(workspace: Workspace, rules: str) -> Edits:
    if not (path := _draft_path(workspace, rules)).exists():
        return Edits({}, {})
    stored = read_document(path, _DRAFT, FORMAT_VERSION)
    return Edits(stored["saved"], stored["texts"])


def store_edits(workspace: Workspace, rules: str, edits: Edits) -> None:
    if edits.edited:
        write_document(_draft_path(workspace, rules), _DRAFT, FORMAT_VERSION, {"rules": rules, **vars(edits)})
    else:
        _draft_path(workspace, rules).unlink(missing_ok=True)


def drafted_sets(workspace: Workspace) -> list[str]:
    names = []
    for path in workspace.path(FOLDER).glob("draft-*.json"):
        with suppress(InputError):
            names.append(read_document(path, _DRAFT, FORMAT_VERSION)["rules"])
    return names


def last_choices(workspace: Workspace) -> dict[str, Any]:
    """They are a convenience, so a file that cannot be read or written is no reason to stop."""
    with suppress(InputError):
        return read_document(workspace.path(f"{FOLDER}/choices.json"), _CHOICES, FORMAT_VERSION)
    return {}


def store_choices(workspace: Workspace, choices: Mapping[str, Any]) -> None:
    with suppress(OSError):
        write_document(workspace.path(f"{FOLDER}/choices.json"), _CHOICES, FORMAT_VERSION, choices)


def _draft_path(workspace: Workspace, rules: str) -> Path:
    return workspace.path(f"{FOLDER}/draft-{hashlib.sha256(rules.encode()).hexdigest()[:16]}.json")
