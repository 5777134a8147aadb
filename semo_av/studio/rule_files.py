"""A rule set's files as the editor holds them. They are edited as text, so comments and order stay as they are."""

import codecs
import threading
from collections.abc import Mapping
from pathlib import Path

from semo_av.errors import RuleError, UsageError
from semo_av.formats.sheets import read_text
from semo_av.formats.storage import file_digest, whole_file, write_text
from semo_av.rules.documents import MAX_BYTES, read_yaml
from semo_av.rules.loading import SHIPPED, load_rules, locate, rule_files
from semo_av.rules.ruleset import RuleSet
from semo_av.rules.writing import SCHEMA_FILE, schema_text
from semo_av.studio.workspace import Workspace, plain_name

_SAVING = threading.Lock()


class RuleFiles:
    def __init__(self, workspace: Workspace, name: str) -> None:
        self._workspace, self.location = workspace, locate(name) if name in SHIPPED else workspace.path(name)
        self.is_shipped = any(self.location.resolve().is_relative_to(locate(shipped).resolve()) for shipped in SHIPPED)
        self.paths = {path.name: path for path in rule_files(self.location)}
        for path in self.paths.values():
            if not self.is_shipped:
                workspace.path(path)
            if path.stat().st_size > MAX_BYTES:
                raise RuleError(f"{path}:1: the file is larger than the limit of {MAX_BYTES:,} bytes")

    def texts(self) -> dict[str, str]:
        return {name: read_text(path).replace("\r\n", "\n") for name, path in self.paths.items()}

    def stamps(self) -> dict[str, str]:
        """These change whenever the files do."""
        return {name: file_digest(path) for name, path in self.paths.items()}

    def load(self, texts: Mapping[str, str]) -> RuleSet:
        """The set, with these texts in place of its files."""
        if gone := texts.keys() - self.paths.keys():
            raise UsageError(f"{self.location}: the set has no file {min(gone)}")
        for name, text in texts.items():
            self._check_parent(self.paths[name], text)
        return load_rules(self.location, edits={self.paths[name]: text.encode() for name, text in texts.items()})

    def _check_parent(self, path: Path, text: str) -> None:
        """Mistakes quote the files that they are in, so ``extends`` must not lead out of the studio's folder."""
        if "xtends" not in text.casefold() and "\\" not in text:
            return
        try:
            content, place = read_yaml(path, text.encode())
        except RuleError:
            return  # Loading reports it, together with the other files' mistakes.
        parent = content.get("extends") if isinstance(content, dict) else None
        if parent and isinstance(parent, str) and parent.casefold() not in SHIPPED:
            try:
                self._workspace.path(path.parent / parent.replace("\\", "/"))
            except UsageError as error:
                raise place["extends"].error(f"'{parent}' is outside the studio's folder") from error

    def save(self, texts: Mapping[str, str], stamps: Mapping[str, str]) -> None:
        """Write the files that differ, unless any of them has changed on disk since ``stamps`` were taken."""
        if self.is_shipped:
            raise UsageError("A shipped set is never overwritten. Save a copy under a name of your own.")
        with _SAVING:
            self.load(texts)
            on_disk = self.stamps()
            if changed := sorted(name for name in texts if on_disk[name] != stamps.get(name)):
                raise UsageError(
                    f"{', '.join(changed)} changed on disk after you opened the set, so nothing was saved. "
                    "Save a copy to keep both."
                )
            for name, text in self.texts().items():
                if texts.get(name, text) != text:
                    _write_like(self.paths[name].resolve(), texts[name], self.paths[name])

    def save_copy(self, texts: Mapping[str, str], name: str) -> Path:
        """A copy lies beside the original, where a relative ``extends`` still holds; a shipped set's, at the top."""
        is_top = self.is_shipped or self.location == self._workspace.root
        parent = self._workspace.root if is_top else self.location.parent
        folder = self._workspace.path(parent / plain_name(name))
        self.load(texts)
        with _SAVING:
            if folder.exists() or folder.name.casefold() in SHIPPED:
                raise UsageError(f"The name '{folder.name}' is taken; choose another.")
            folder.mkdir()
            for file, text in (self.texts() | dict(texts)).items():
                _write_like(folder / file, text, self.paths[file])
            write_text(folder / SCHEMA_FILE, schema_text())
        return folder


def _write_like(path: Path, text: str, original: Path) -> None:
    """A browser's editor knows only bare line feeds, so the original's line ends and byte order mark are put back."""
    before = original.read_bytes()
    content = text.replace("\n", "\r\n").encode() if b"\r\n" in before else text.encode()
    with whole_file(path) as partial:
        partial.write_bytes(codecs.BOM_UTF8 * before.startswith(codecs.BOM_UTF8) + content)
