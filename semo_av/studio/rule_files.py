"""A rule set's files as the editor holds them. They are edited as text, so comments and order stay as they are."""

import codecs
import threading
from collections.abc import Mapping
from pathlib import Path

from semo_av.errors import RuleError, UsageError
from semo_av.formats.sheets import read_text
from semo_av.formats.storage import whole_file, write_text
from semo_av.rules.documents import MAX_BYTES, read_yaml
from semo_av.rules.loading import MAX_FILES, SHIPPED, load_rules, locate, rule_files
from semo_av.rules.ruleset import RuleSet
from semo_av.rules.writing import SCHEMA_FILE, schema_text
from semo_av.studio.drafts import Edits
from semo_av.studio.workspace import Workspace, plain_name

_SUFFIXES = (".yaml", ".yml")
_SAVING = threading.Lock()


class RuleFiles:
    """`paths` is empty where the set is no longer on disk."""

    def __init__(self, workspace: Workspace, name: str) -> None:
        self._workspace, self.location = workspace, locate(name) if name in SHIPPED else workspace.path(name)
        self.is_shipped = any(self.location.resolve().is_relative_to(locate(shipped).resolve()) for shipped in SHIPPED)
        is_there = self.location.is_file() or any(path.suffix.lower() in _SUFFIXES for path in self.location.glob("*"))
        self.paths = {path.name: path for path in rule_files(self.location)} if is_there else {}
        for path in self.paths.values():
            if not self.is_shipped:
                workspace.path(path)
            if path.stat().st_size > MAX_BYTES:
                raise RuleError(f"{path}:1: the file is larger than the limit of {MAX_BYTES:,} bytes")

    def texts(self) -> dict[str, str]:
        return {name: read_text(path).replace("\r\n", "\n") for name, path in self.paths.items()}

    def load(self, texts: Mapping[str, str]) -> RuleSet:
        """The set, with these texts in place of its files."""
        if gone := texts.keys() - self.paths.keys():
            raise RuleError(f"{min(gone)} is no longer on disk, so the set cannot be tried until it is saved")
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

    def save(self, edits: Edits) -> None:
        """Write the edited files, mistakes and all, unless any of them has changed on disk meanwhile."""
        if self.is_shipped or not self.location.exists():
            cause = "A shipped set is never overwritten" if self.is_shipped else "The set is no longer on disk"
            raise UsageError(f"{cause}. Save a copy under a name of your own.")
        with _SAVING:
            edits = edits.over(disk := self.texts())
            if changed := sorted(edits.conflicts(disk)):
                raise UsageError(
                    f"{', '.join(changed)} changed on disk after your edits began, so nothing was saved. "
                    "Choose one version, or save a copy to keep both."
                )
            self._check(edits.texts)
            for name, text in edits.edited.items():
                self._write(self._workspace.path(self.paths.get(name, self.location / name)), name, text)

    def save_copy(self, edits: Edits, name: str) -> Path:
        """A copy lies beside the original, where a relative ``extends`` still holds; a shipped set's, at the top."""
        is_top = self.is_shipped or self.location == self._workspace.root
        parent = self._workspace.root if is_top else self.location.parent
        folder = self._workspace.path(parent / plain_name(name))
        texts = edits.over(self.texts()).texts if self.paths else edits.texts
        self._check(texts)
        with _SAVING:
            if folder.exists() or folder.name.casefold() in SHIPPED:
                raise UsageError(f"The name '{folder.name}' is taken; choose another.")
            for file, text in texts.items():
                self._write(folder / file, file, text)
            write_text(folder / SCHEMA_FILE, schema_text())
        return folder

    def _check(self, texts: Mapping[str, str]) -> None:
        """What is saved must open again."""
        if not 0 < len(texts) <= MAX_FILES:
            raise UsageError(f"a rule set is 1 to {MAX_FILES} files")
        for name, text in texts.items():
            if name not in self.paths and (name != plain_name(name) or Path(name).suffix.lower() not in _SUFFIXES):
                raise UsageError(f"{self.location}: the set has no file {name}")
            if len(text.encode()) > MAX_BYTES or "\0" in text:
                raise UsageError(f"{name}: a rule file is text, of up to {MAX_BYTES:,} bytes")

    def _write(self, path: Path, name: str, text: str) -> None:
        """A browser's editor knows only line feeds, so the original's line ends and byte order mark are put back."""
        before = self.paths[name].read_bytes() if name in self.paths else b""
        content = text.replace("\n", "\r\n").encode() if b"\r\n" in before else text.encode()
        with whole_file(path) as partial:
            partial.write_bytes(codecs.BOM_UTF8 * before.startswith(codecs.BOM_UTF8) + content)
