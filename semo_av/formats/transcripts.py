"""What was said and when: recognised words, a user's subtitles, or a manifest's text."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Self

import numpy as np

from semo_av.arrays import BoolArray, FloatArray, IntArray
from semo_av.errors import InputError
from semo_av.formats.sheets import parse_seconds, read_text

SUBTITLE_SUFFIXES = (".srt", ".vtt")
_MOST_CUES = 100_000
_TIMING = re.compile(r"(\d[\d:.,]*)\s*-->\s*(\d[\d:.,]*)(\s|$)")
_LIKE_A_TIMING = re.compile(r"\d+:\d[\d:.,]*\s*[-–—]*>|.*-->\s*\d+:\d")
_VOICE = re.compile(r"<v(?:\.[^\s<>]{0,200})?\s([^<>]{1,200})>", re.I)
_TIMED_WORD = re.compile(r"<[\d:.]{5,14}><c>")
_MARKUP = re.compile(
    r"</?(?:[biusv]|c|font|lang|ruby|rt)(?:[ .][^<>]{0,200})?>|<[\d:.]{5,14}>|\{\\[^{}]{0,200}\}", re.I
)


@dataclass(frozen=True)
class Transcript:
    """A row for each piece of text that has a time of its own, in order: a recognised word, or a whole subtitle."""

    start_s: FloatArray
    end_s: FloatArray
    text: np.ndarray
    """Each with the space that comes before it, in languages that write one."""
    opens_line: BoolArray
    """Whether the piece begins a sentence or a subtitle."""
    language: np.ndarray
    """The recogniser's code for it, such as ``en``. Empty for a user's own text."""

    @classmethod
    def of(cls, lines: Iterable[tuple[float, float, str]]) -> Self:
        """From whole lines: start, end and text."""
        kept = sorted(((start_s, end_s, text) for start_s, end_s, text in lines if text.strip()), key=lambda x: x[0])
        start_s, end_s = np.array([line[:2] for line in kept], float).reshape(-1, 2).T
        text = np.array([" " + " ".join(line[2].split()) for line in kept], object)
        return cls(start_s, end_s, text, np.ones(len(kept), bool), np.full(len(kept), ""))

    @classmethod
    def concatenate(cls, parts: Sequence["Transcript"]) -> Self:
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    def __len__(self) -> int:
        return len(self.text)

    def select(self, mask: BoolArray) -> Self:
        kept = type(self)(*(getattr(self, field.name)[mask] for field in fields(self)))
        return replace(kept, opens_line=np.diff(self.opens_line.cumsum()[mask], prepend=-1) > 0)

    def lines(self) -> Self:
        """The same text with a row for each line."""
        firsts = np.flatnonzero(self.opens_line)
        text = np.array(["".join(pieces) for pieces in np.split(self.text, firsts)[1:]], object)
        end_s = np.maximum.reduceat(self.end_s, firsts)
        return type(self)(self.start_s[firsts], end_s, text, self.opens_line[firsts], self.language[firsts])

    def places(self, start_s: FloatArray, end_s: FloatArray) -> IntArray:
        """For each piece, the span that holds most of it, or -1. The spans are in order and do not overlap."""
        firsts, lasts = np.searchsorted(end_s, self.start_s, "right"), np.searchsorted(start_s, self.end_s)
        places = np.where(lasts > firsts, firsts, -1)
        for piece in np.flatnonzero(lasts > firsts + 1):
            some = slice(firsts[piece], lasts[piece])
            shared_s = np.minimum(end_s[some], self.end_s[piece]) - np.maximum(start_s[some], self.start_s[piece])
            places[piece] += shared_s.argmax()
        return places

    def texts(self, start_s: FloatArray, end_s: FloatArray) -> np.ndarray:
        """What was said in each span, or `None`. No piece is given twice."""
        said: list[list[str]] = [[] for _ in start_s]
        for place, text in zip(self.places(start_s, end_s).tolist(), self.text, strict=True):
            if place >= 0:
                said[place].append(text)
        return np.array(["".join(pieces).strip() or None for pieces in said], object)


def names_subtitles(cell: str) -> bool:
    """Whether a manifest's transcript is the name of a file, rather than the words themselves."""
    return cell.casefold().endswith(SUBTITLE_SUFFIXES)


def read_subtitles(path: Path) -> Transcript:
    """Read SubRip or WebVTT. Styling, cue names and comments are left out."""
    return Transcript.of((start_s, end_s, html.unescape(_MARKUP.sub("", text))) for start_s, end_s, text in _cues(path))


def read_voices(path: Path) -> list[tuple[float, float, str]]:
    """Who speaks when, by WebVTT's ``<v Anna>``: start, end and name. A cue with several voices is each one's."""
    return sorted(
        (start_s, end_s, name)
        for start_s, end_s, text in _cues(path)
        for name in {" ".join(html.unescape(name).split()) for name in _VOICE.findall(text)} - {""}
    )


def _cues(path: Path) -> Iterator[tuple[float, float, str]]:
    """Each one's times and its text, with the markup."""
    content = read_text(path)
    typed = re.split(r"\r\n|\r|\n", content)
    lines = [line.strip() for line in typed]
    is_web = next(filter(None, lines), "").upper().startswith("WEBVTT")
    timings = [at for at, line in enumerate(lines) if _LIKE_A_TIMING.match(line)]
    if len(timings) > _MOST_CUES:
        raise InputError(f"{path}: it has {len(timings)} subtitles; the limit is {_MOST_CUES}")
    if not timings and not is_web:
        raise InputError(f"{path}: no subtitles in it; SRT and WebVTT have times such as 00:00:01,000 --> 00:00:02,500")
    # Automatic captions time each word, and scroll: a cue begins with the last line of the one before.
    scrolls, last_line = is_web and bool(_TIMED_WORD.search(content)), None
    for at, following in zip(timings, [*timings[1:], None], strict=False):
        text = _cue_lines(typed[at + 1 : following], is_web=is_web, is_last=following is None)
        repeated = scrolls and text[:1] == [last_line]
        last_line = _MARKUP.sub("", text[-1]) if text else None
        yield *_times(lines[at], f"{path}:{at + 1}"), " ".join(text[repeated:])


def _cue_lines(typed: list[str], *, is_web: bool, is_last: bool) -> list[str]:
    """The text among the lines from one timing to the next."""
    lines = [line.strip() for line in typed]
    if is_web and "" in typed:  # Only a line with nothing at all ends a cue; a space does not.
        return [line for line in lines[: typed.index("")] if line]
    if is_web and "" in lines[1:]:  # Unless a space is all that parts it from the next.
        return [line for line in lines[: lines.index("", 1)] if line]
    # A blank line inside a SubRip text is common, so the text runs on to the next subtitle's number.
    return lines[:-1] if lines and not is_last and lines[-1].isdigit() else lines


def _times(line: str, where: str) -> tuple[float, float]:
    if not (match := _TIMING.match(line)):
        raise InputError(f"{where}: write the times as 00:00:01,000 --> 00:00:02,500")
    try:
        start_s, end_s = parse_seconds(match[1]), parse_seconds(match[2])
    except ValueError as error:
        raise InputError(f"{where}: {error}") from error
    if end_s < start_s:
        raise InputError(f"{where}: the subtitle ends ({match[2]}) before it starts ({match[1]})")
    return start_s, max(end_s, start_s + 0.001)
