"""Finding a rule set's files, and laying them over the set that it extends."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from os import PathLike
from pathlib import Path
from typing import Any

from semo_av.emotions import canonical_emotion
from semo_av.errors import RuleError, unknown
from semo_av.rules.checking import Draft, Entry, check
from semo_av.rules.documents import MAX_BYTES, Place, key_form, read_yaml
from semo_av.rules.ruleset import RuleSet
from semo_av.rules.schema import RuleFile, validate

SHIPPED = ("default", "thesis")
MAX_FILES = 100
MAX_EXTENDS = 16


@dataclass(frozen=True)
class _Reading:
    edits: Mapping[Path, bytes]
    chain: tuple[Path, ...] = ()


def load_rules(name: str | PathLike[str] = "default", *, edits: Mapping[Path, bytes] | None = None) -> RuleSet:
    """Read and check ``default``, ``thesis``, a folder of YAML files or one such file.

    ``edits`` gives unsaved content that takes the place of those files.
    """
    reading = _Reading({path.resolve(): content for path, content in (edits or {}).items()})
    rules = check(str(name), _draft(locate(name), reading), load_facs().units)
    if not rules.rules:
        raise RuleError(f"{rule_files(locate(name))[0]}:1: the set has no rules; write some, or add 'extends: default'")
    return rules


@cache
def load_facs() -> RuleSet:
    """The FACS action units: a set without rules, which no other set changes."""
    return check("facs", _draft(locate("thesis").with_name("facs"), _Reading({})), {})


def locate(name: str | PathLike[str], beside: Path = Path()) -> Path:
    """A shipped set's name always means that set; ``./default`` is a folder."""
    if isinstance(name, str) and name.casefold() in SHIPPED:
        # A wheel holds the sets inside the package; a checkout keeps them at its top.
        packaged = Path(__file__).parent / "shipped"
        return (packaged if packaged.is_dir() else Path(__file__).parents[2] / "rules") / name.casefold()
    return beside / name


def rule_files(location: Path) -> list[Path]:
    if location.is_file():
        return [location]
    if not location.is_dir():
        raise RuleError(f"{location}: no such folder, and {unknown('rule set', location.name, SHIPPED)}")
    files = sorted(
        path for path in location.iterdir() if path.suffix.lower() in (".yaml", ".yml") and path.name[0] != "."
    )
    if not 0 < len(files) <= MAX_FILES:
        raise RuleError(f"{location}: a rule set is 1 to {MAX_FILES} .yaml files; this folder has {len(files)}")
    return files


def _read(path: Path, reading: _Reading) -> tuple[RuleFile, Place]:
    try:
        with path.open("rb") as stream:
            return _parse(path, reading.edits.get(path.resolve(), stream.read(MAX_BYTES + 1)))
    except OSError as error:
        raise RuleError(f"{path}:1: {error.strerror}") from error


@lru_cache(maxsize=32)
def _parse(path: Path, text: bytes) -> tuple[RuleFile, Place]:
    """The studio loads a set again at every keystroke, and only one of its files has changed."""
    content, place = read_yaml(path, text)
    if isinstance(content, list):
        lines = {("rules", *keys): line for keys, line in place.lines.items()}
        content, place = {"rules": content}, replace(place, lines=lines)
    if isinstance(content, dict):
        content = {key: value for key, value in content.items() if value != ""}
    return validate(RuleFile, content, place), place


def _draft(location: Path, reading: _Reading) -> Draft:
    files, mistakes = [], []
    for path in rule_files(location):
        try:
            files.append(_read(path, reading))
        except RuleError as error:
            mistakes.append(str(error))
    if mistakes:
        raise RuleError("\n".join(mistakes))
    draft = _inherited(location, files, _Reading(reading.edits, (*reading.chain, location.resolve())))
    for file, place in files:
        _remove(draft, file, place)
    if any("*" in file.remove for file, _ in files) and any(file.emotions for file, _ in files):
        draft.removed_emotions = set(draft.emotions)
    defined: dict[tuple[str, str], Place] = {}
    for file, place in files:
        _overlay(draft, file, place, defined, founding=location == locate("thesis"))
    return draft


def _inherited(location: Path, files: list[tuple[RuleFile, Place]], reading: _Reading) -> Draft:
    parents = [(file.extends, place["extends"]) for file, place in files if file.extends]
    if len({name for name, _ in parents}) > 1:
        raise parents[-1][1].error("a set extends one other set, and another of its files names a different one")
    if parents:
        name, place = parents[0]
        parent = locate(name.replace("\\", "/"), place.file.parent)
        if not parent.exists():
            raise place.error(f"no such folder, and {unknown('rule set', name, SHIPPED)}")
        if parent.resolve() in reading.chain or len(reading.chain) > MAX_EXTENDS:
            raise place.error(f"'extends' goes in a circle, or past the limit of {MAX_EXTENDS} sets")
        return _draft(parent, reading)
    if location == locate("thesis"):
        return Draft()
    # A set that stands alone still has the thesis's vocabulary and settings, but none of its rules.
    return replace(_draft(locate("thesis"), reading), description="", rules={})


def _remove(draft: Draft, file: RuleFile, place: Place) -> None:
    for index, pattern in enumerate(file.remove):
        found = [
            (section, key)
            for section in (draft.rules, draft.units)
            for key in section
            if fnmatchcase(key, key_form(pattern))
        ]
        if not found:
            ids = [entry.keys["id"] for entry in (draft.rules | draft.units).values()]
            raise place["remove"][index].error(unknown("inherited id", pattern, ids))
        for section, key in found:
            del section[key]


def _overlay(draft: Draft, file: RuleFile, place: Place, defined: dict[Any, Place], *, founding: bool) -> None:
    def claim(section: str, key: str, at: Place) -> None:
        if earlier := defined.get((section, key)):
            raise at.error(f"'{key}' is already defined at {earlier.file}:{earlier.line}")
        defined[section, key] = at

    if "format" in file.model_fields_set and not founding:
        draft.format = draft.format or file.format
    draft.description = file.description or draft.description
    listed = {canonical_emotion(name): affect for name, affect in file.emotions.items()}
    draft.emotions |= listed
    draft.removed_emotions -= listed.keys()
    for name, share in file.prior.items():
        claim("prior", canonical_emotion(name), place["prior"][name])
        draft.prior[canonical_emotion(name)] = share, place["prior"][name]
    for section in ("terms", "fusion", "settings", "reliability"):
        known = getattr(draft, section)
        for key, value in getattr(file, section).items():
            claim(section, key, place[section][key])
            if section in ("fusion", "settings") and key not in known and not founding:
                raise place[section][key].error(unknown(f"key of {section}", key, known))
            known[key] = (value, place[section][key]) if section == "reliability" else value
    for section in ("units", "rules"):
        for index, item in enumerate(getattr(file, section)):
            at, key = place[section][index], key_form(item.id)
            claim(section, key, at)
            changes = item.model_dump(exclude_unset=True)
            # A unit that is added to be counted leaves the emotions' scores as they were.
            defaults = {"expressive": False} if changes.get("episodes") else {}
            entry = getattr(draft, section).setdefault(key, Entry(defaults, {}))
            entry.keys.update(changes)
            entry.places.update({name: at[name] for name in changes})
