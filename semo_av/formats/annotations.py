"""A user's own segments of a recording, from a table, a Praat TextGrid or an ELAN file."""

import codecs
import itertools
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from semo_av.errors import InputError, unknown
from semo_av.formats.sheets import TIME_COLUMNS, Row, open_sheet, read_bytes

_COLUMNS = TIME_COLUMNS | {"text": ("label", "emotion", "annotation", "code", "trial_type"), "tier": ()}
_ROUNDING_S = 0.0011
"""Segments that overlap by no more than a millisecond only touch."""
_DEEPEST_REFERENCE = 50
_PRAAT_VALUE = re.compile(r'"(?P<text>(?:[^"]|"")*+)"|!.*|(?<![^\s=])(?P<number>[-+.\d]\S*)')
_PRAAT_NUMBER = re.compile(r"[-+]?(\d{1,10}(\.\d*)?|\.\d+)([eE][-+]?\d\d?)?")


class Annotation(NamedTuple):
    start_s: float
    end_s: float
    text: str


Placed = tuple[Annotation, str]
"""With its place in the file, for messages."""


def read_annotations(path: Path, tier: str | None = None, recording: Path | None = None) -> list[Annotation]:
    """In time order, and without overlaps. ``tier`` may be left out where only one holds anything.

    An ELAN file may link several recordings, each with an offset of its own; ``recording`` says which is meant.
    """
    if path.suffix.lower() == ".eaf":
        return in_order(_elan(path, tier, recording))
    return in_order(_textgrid(path, tier) if path.suffix.lower() == ".textgrid" else _table(path, tier))


def in_order(placed: list[Placed]) -> list[Annotation]:
    """Sort segments, and refuse any that has no length or overlaps another."""
    placed = sorted(placed, key=lambda item: item[0])
    for (start_s, end_s, _), place in placed:
        if not end_s > start_s:
            raise InputError(
                f"{place}: the segment starts at {start_s:.10g} s and ends at {end_s:.10g} s; it must end later"
            )
    for (first, _), (second, place) in itertools.pairwise(placed):
        if second.start_s < first.end_s - _ROUNDING_S:
            spans = [f"{annotation.start_s:.10g} to {annotation.end_s:.10g} s" for annotation in (second, first)]
            raise InputError(f"{place}: the segment from {spans[0]} overlaps the one from {spans[1]}")
    pairs = itertools.zip_longest(placed, placed[1:])
    return [own._replace(end_s=min(own.end_s, after[0].start_s)) if after else own for (own, _), after in pairs]


def row_annotation(row: Row, column: str = "text") -> Placed:
    start_s, end_s = row.span()
    if start_s is None or end_s is None:
        raise row.error(f"the segment has no {'start' if start_s is None else 'end'}")
    return Annotation(start_s, end_s, row.cells.get(column, "")), f"{row.file}:{row.line}"


def _chosen(path: Path, sizes: list[tuple[str, int]], tier: str | None) -> int:
    """The position of the wanted tier, from each tier's name and number of segments."""
    if tier is None:
        found = [index for index, (_, size) in enumerate(sizes) if size]
        if len(found) > 1:
            names = ", ".join(f"'{sizes[index][0]}'" for index in found[:20])
            raise InputError(f"{path}: it has several tiers ({names}); choose one with --tier")
    else:
        found = [index for index, (name, _) in enumerate(sizes) if name == tier] or [
            index for index, (name, _) in enumerate(sizes) if name.strip().casefold() == tier.strip().casefold()
        ]
        if len(found) != 1:
            cause = (
                f"{len(found)} tiers are named '{tier}'" if found else unknown("tier", tier, filter(None, dict(sizes)))
            )
            raise InputError(f"{path}: {cause}")
    if not found or not sizes[found[0]][1]:
        raise InputError(f"{path}: {'it' if tier is None else f'the tier {tier!r}'} holds no segments")
    return found[0]


def _table(path: Path, tier: str | None) -> list[Placed]:
    rows = open_sheet(path, _COLUMNS, "start", sole=TIME_COLUMNS).rows
    if rows and not {"end", "duration"} & rows[0].cells.keys():
        raise InputError(f"{path}: no header names the column 'end' or 'duration'")
    sizes = list(Counter(row.cells.get("tier", "") for row in rows).items())
    name, _ = sizes[_chosen(path, sizes, tier)]
    return [row_annotation(row) for row in rows if row.cells.get("tier", "") == name]


def _textgrid(path: Path, tier: str | None) -> list[Placed]:
    """An interval without a label is a gap. Praat itself is not asked, because it crashes on some TextGrids."""
    content = read_bytes(path)
    try:
        text = content.decode("utf-16" if content[:2] in (codecs.BOM_UTF16_BE, codecs.BOM_UTF16_LE) else "utf-8-sig")
        tiers = list(_interval_tiers(match for match in _PRAAT_VALUE.finditer(text) if match.lastgroup))
    except ValueError as error:
        cause = "it is neither UTF-8 nor UTF-16" if isinstance(error, UnicodeError) else error
        raise InputError(f"{path}: not a TextGrid as Praat saves it with 'Save as text file': {cause}") from error
    _, intervals = tiers[_chosen(path, [(name, len(intervals)) for name, intervals in tiers], tier)]
    return [(interval, f"{path}: interval {number}") for number, interval in intervals.items()]


def _interval_tiers(values: Iterator[re.Match[str]]) -> Iterator[tuple[str, dict[int, Annotation]]]:
    """The long and the short format hold the same texts and numbers in the same order; all else is comment."""

    def take(kind: str) -> Any:
        if (match := next(values, None)) is None:
            raise ValueError("it ends early")
        if match.lastgroup != kind or (kind == "number" and not _PRAAT_NUMBER.fullmatch(match[0])):
            line = match.string.count("\n", 0, match.start()) + 1
            raise ValueError(f"line {line} has {match[0][:20]!r} where a {kind} belongs")
        return match[kind].replace('""', '"').strip() if kind == "text" else float(match[kind])

    if not take("text").startswith("ooTextFile") or take("text") != "TextGrid":
        raise ValueError("it holds something else")
    *_, tiers = (take("number") for _ in range(3))
    for _ in range(int(tiers)):
        kind, name, _, _, size = take("text"), take("text"), take("number"), take("number"), take("number")
        shape = ("number", "number", "text") if kind == "IntervalTier" else ("number", "text")
        items = [[*map(take, shape)] for _ in range(int(size))]
        if kind == "IntervalTier":
            yield name, {number: Annotation(*item) for number, item in enumerate(items, 1) if item[2]}
    if next(values, None):
        raise ValueError("it holds more tiers or intervals than its sizes say")


def _elan(path: Path, tier: str | None, recording: Path | None) -> list[Placed]:
    document = _elan_document(path)
    tiers = document.findall("TIER")
    chosen = tiers[_chosen(path, [(each.get("TIER_ID", ""), len(each)) for each in tiers], tier)]
    slots = {slot.get("TIME_SLOT_ID"): slot.get("TIME_VALUE") for slot in document.iterfind("TIME_ORDER/TIME_SLOT")}
    by_name = {element.get("ANNOTATION_ID"): element for element in document.iterfind("TIER/ANNOTATION/*")}
    origin_ms, placed = _origin_ms(path, document, recording), []
    for element in chosen.iterfind("ANNOTATION/*"):
        text, aligned = element.findtext("ANNOTATION_VALUE", "").strip(), element
        place = f"{path}: annotation {element.get('ANNOTATION_ID')} ('{text[:40]}')"
        for _ in range(_DEEPEST_REFERENCE):  # An annotation on a dependent tier has the times of its parent.
            if (parent := aligned.get("ANNOTATION_REF")) in by_name and parent:
                aligned = by_name[parent]
        try:
            times_ms: list[Any] = [slots[aligned.get(f"TIME_SLOT_REF{number}")] for number in (1, 2)]
            start_s, end_s = ((int(time_ms) + int(origin_ms)) / 1000 for time_ms in times_ms)
        except (KeyError, TypeError, ValueError, OverflowError) as error:
            raise InputError(f"{place} has no times in milliseconds; choose a time-aligned tier") from error
        if element.get("PREVIOUS_ANNOTATION"):
            raise InputError(f"{place} is part of a subdivision without times; choose a time-aligned tier")
        placed.append((Annotation(start_s, end_s, text), place))
    return placed


def _elan_document(path: Path) -> Any:
    from defusedxml import DefusedXmlException, ElementTree

    try:
        document = ElementTree.fromstring(read_bytes(path))
    except DefusedXmlException as error:
        raise InputError(f"{path}: it declares XML entities, which ELAN never writes and semo-av refuses") from error
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(f"{path}: not valid XML: {error}") from error
    if document.tag != "ANNOTATION_DOCUMENT":
        raise InputError(f"{path}: not an ELAN file")
    if any(header.get("TIME_UNITS", "milliseconds") != "milliseconds" for header in document.iterfind("HEADER")):
        raise InputError(f"{path}: its times are not in milliseconds; save it again with ELAN")
    return document


def _origin_ms(path: Path, document: Any, recording: Path | None) -> str:
    """Where ELAN's time zero lies in the recording, once media have been synchronised. The first is the master."""
    links = document.findall("HEADER/MEDIA_DESCRIPTOR")
    named = [link for link in links if recording and link.get("MEDIA_URL", "").endswith(f"/{recording.name}")]
    if recording and not named and len({link.get("TIME_ORIGIN", "0") for link in links}) > 1:
        raise InputError(f"{path}: its media have different offsets, and {recording.name} is not among them")
    return next((link.get("TIME_ORIGIN", "0") for link in named + links), "0")
