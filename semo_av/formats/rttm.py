"""RTTM, in which diarization tools and coders say who speaks when."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from semo_av.errors import InputError
from semo_av.formats.sheets import parse_seconds, read_text
from semo_av.formats.transcripts import read_voices

MOST_NAMES = 100
_EXAMPLE = "SPEAKER interview 1 3.20 1.75 <NA> <NA> Anna <NA> <NA>"
_NONE = "<na>"
_OTHER_KINDS = r";;|#|(segment|noscore|no_rt_metadata|lexeme|non-lex|non-speech|filler|edit|ip|cb|a/p|su|spkr-info)\b"


class Turn(NamedTuple):
    start_s: float
    end_s: float
    name: str


def read_turns(path: Path, recording: Path, *, shared: bool = False) -> list[Turn]:
    """One recording's turns in time order, from RTTM or from the voices of WebVTT.

    An RTTM file of one recording may call it anything, unless it is ``shared``: given for several.
    """
    if path.suffix.casefold() == ".vtt":
        if shared:
            raise InputError(f"{path}: a WebVTT file is of one recording; name each one's in a speakers column")
        if not (turns := [Turn(*cue) for cue in read_voices(path)]):
            raise InputError(f"{path}: no subtitle names its speaker, as in <v Anna>Hello")
    else:
        turns = _of_recording(_read_rttm(path), path, recording, shared)
    if (count := len({turn.name for turn in turns})) > MOST_NAMES:
        raise InputError(f"{path}: it names {count} speakers; the limit is {MOST_NAMES}")
    return sorted(set(turns))


def rttm_lines(recording: Path, turns: Iterable[Turn]) -> str:
    """
    >>> rttm_lines(Path("day 1.wav"), [Turn(3.2, 4.95, "Anna B")])
    'SPEAKER day_1 1 3.200 1.750 <NA> <NA> Anna_B <NA> <NA>\\n'
    """
    return "".join(
        f"SPEAKER {_word(recording.stem)} 1 {start_s:.3f} {end_s - start_s:.3f} <NA> <NA> {_word(name)} <NA> <NA>\n"
        for start_s, end_s, name in sorted(turns)
    )


def _word(text: str) -> str:
    return re.sub(r"\s+", "_", text.strip())


def _of_recording(found: dict[str, list[Turn]], path: Path, recording: Path, shared: bool) -> list[Turn]:
    for spelling in (recording.stem, recording.name):
        if own := [turns for name, turns in found.items() if name.casefold() == _word(spelling).casefold()]:
            return [turn for turns in own for turn in turns]
    if len(found) == 1 and not shared:
        return next(iter(found.values()))
    some = ", ".join(list(found)[:5]) + (", ..." if len(found) > 5 else "")
    raise InputError(f"{path}: it has no turns of '{_word(recording.stem)}'; its recordings are {some}")


def _read_rttm(path: Path) -> dict[str, list[Turn]]:
    found = defaultdict(list)
    for number, line in enumerate(read_text(path).splitlines(), 1):
        # A spreadsheet saves it with commas or semicolons.
        typed = re.match(r'\s*"?speaker"?([,;])', line, re.IGNORECASE)
        words = (line.replace(typed[1], " ") if typed else line).replace('"', "").split()
        if words and words[0].casefold() == "speaker":
            try:
                recording, turn = _turn(words)
            except ValueError as error:
                raise InputError(f"{path}:{number}: {error}") from error
            found[recording].append(turn)
        elif _NONE in line.casefold() and not re.match(_OTHER_KINDS, line.lstrip(' \t"'), re.IGNORECASE):
            raise InputError(f"{path}:{number}: '{words[0]}' is no kind of RTTM line; a turn is written: {_EXAMPLE}")
    if not found:
        raise InputError(f"{path}: no turns in it; RTTM has lines such as: {_EXAMPLE}")
    return found


def _turn(words: list[str]) -> tuple[str, Turn]:
    """The recording's name and the speaker's may hold spaces, so the first ``<NA>`` shows where the fields are."""
    plain = [_NONE if word == "NA" else word.casefold() for word in words]
    after = plain.index(_NONE) if _NONE in plain else 5
    rest = words[after + 2 :]
    name = rest[: plain.index(_NONE, after + 2) - after - 2] if _NONE in plain[after + 2 :] else rest
    # The field after the name is a confidence.
    name = name[:-1] if len(rest) == 3 and name[1:] and re.fullmatch(r"[\d.]+", name[-1]) else name
    if after < 5 or not name:
        raise ValueError(f"a turn needs a recording, a channel, a start, a duration and a name, as in: {_EXAMPLE}")
    start_s, length_s = map(parse_seconds, words[after - 2 : after])
    return "_".join(words[1 : after - 3]), Turn(start_s, start_s + length_s, " ".join(name))
