"""Reading one YAML file into plain data that remembers its lines."""

import codecs
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import yaml

from semo_av.errors import RuleError
from semo_av.rules.typing_slips import MISSING_DASH, spacing_slip, syntax_slip

MAX_BYTES = 1_000_000
MAX_DEPTH = 32
MAX_VALUES = 100_000

Keys: TypeAlias = tuple[str | int, ...]


@dataclass(frozen=True)
class Place:
    """A value's position in a file. Indexing gives the place of a key or an item inside it."""

    file: Path
    lines: dict[Keys, int] = field(repr=False)
    text: Sequence[str] = field(repr=False)
    keys: Keys = ()

    def __getitem__(self, key: str | int) -> "Place":
        return Place(self.file, self.lines, self.text, (*self.keys, key))

    @property
    def line(self) -> int:
        """The value's line, or that of the nearest value around it."""
        outward = (self.keys[:length] for length in range(len(self.keys), 0, -1))
        return next((self.lines[keys] for keys in outward if keys in self.lines), 1)

    def error(self, cause: str) -> RuleError:
        """A slip in the line's spaces lies behind whatever else seems wrong with it."""
        slip = spacing_slip(self.text[self.line - 1]) if self.line <= len(self.text) else None
        return RuleError(f"{self.file}:{self.line}: {slip.cause if slip else cause}")


def key_form(name: str) -> str:
    """Names match whatever their letter case, and whether spaces, hyphens or underscores join their words."""
    return "_".join(name.casefold().replace("-", " ").replace("_", " ").split())


def read_yaml(file: Path, content: bytes) -> tuple[Any, Place]:
    """Mappings, lists and strings. Scalars stay text, so YAML's guesses (``no`` as false) never apply."""
    if len(content) > MAX_BYTES:
        raise RuleError(f"{file}:1: the file is larger than the limit of {MAX_BYTES:,} bytes")
    encoding = "utf-16" if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
    text = content.decode(encoding, "replace").splitlines()
    try:
        _refuse_deep_nesting(file, content)
        root = yaml.compose(content, yaml.CBaseLoader)
    except yaml.MarkedYAMLError as error:
        line, cause = syntax_slip(text, error)
        raise RuleError(f"{file}:{line}: not valid YAML: {cause}") from error
    except yaml.reader.ReaderError as error:
        line = content.count(b"\n", 0, error.position) + 1
        raise RuleError(f"{file}:{line}: not UTF-8 text ({error.reason}); save the file as UTF-8") from error
    place = Place(file, {}, text)
    return ({} if root is None else _plain(root, place)), place


def _refuse_deep_nesting(file: Path, content: bytes) -> None:
    """The composer recurses, so depth is checked first, on the parser's flat stream of events."""
    depth = 0
    for event in yaml.parse(content, yaml.CBaseLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH:
            line = event.start_mark.line + 1 if event.start_mark else 1
            raise RuleError(f"{file}:{line}: nested deeper than the limit of {MAX_DEPTH} levels")


def _plain(node: yaml.Node, place: Place) -> Any:
    if len(place.keys) > MAX_DEPTH:
        raise place.error(f"with its aliases, nested deeper than the limit of {MAX_DEPTH} levels")
    if len(place.lines) > MAX_VALUES:
        raise place.error(f"with its aliases, the file holds more than the limit of {MAX_VALUES:,} values")
    if isinstance(node, yaml.ScalarNode):
        return node.value.strip()
    if isinstance(node, yaml.SequenceNode):
        items = []
        for index, item in enumerate(node.value):
            place.lines[place[index].keys] = item.start_mark.line + 1
            items.append(_plain(item, place[index]))
        return items
    return _mapping(node, place)


def _mapping(node: yaml.Node, place: Place) -> dict[str, Any]:
    mapping: dict[str, Any] = {}
    ended = 0
    for key_node, value in node.value:
        if not isinstance(key_node, yaml.ScalarNode):
            raise place.error("a key must be a plain name")
        key = key_form(key_node.value)
        place.lines[place[key].keys] = key_node.start_mark.line + 1
        if key == "id" and (key in mapping or place.keys in ((), ("rules",), ("units",))):
            raise place[key].error(MISSING_DASH)
        if key.isdigit() and not value.value and key_node.start_mark.index == ended + 1:
            raise place[key].error("a comma inside braces ends the number; write decimals with a point")
        if key in mapping:
            raise place[key].error(f"'{key_node.value}' is given twice; to test it twice, write a list of conditions")
        if isinstance(value, yaml.ScalarNode) and value.value:
            place.lines[place[key].keys] = max(key_node.start_mark.line, value.start_mark.line) + 1
        if ":\u00a0{" in key_node.value or ":\u00a0{" in value.value:  # Valid YAML, but as text.
            raise place[key].error("a no-break space follows a colon; type an ordinary space in its place")
        mapping[key], ended = _plain(value, place[key]), value.end_mark.index
    return mapping
