"""What the file names of the public speech corpora say. Importers and warnings read them; inference never does."""

import re
from collections.abc import Callable, Sequence
from pathlib import PurePath

Row = dict[str, str]

_EMODB = re.compile(r"(03|08|09|1[0-6])([ab]\d\d)([WLEAFTN])[a-z]")
_EMODB_EMOTIONS = {
    "W": "anger",
    "L": "boredom",
    "E": "disgust",
    "A": "fear",
    "F": "happiness",
    "T": "sadness",
    "N": "neutral",
}
_EMODB_MEN = ("03", "10", "11", "12", "15")

# The release has one file whose level is a single X.
_CREMA_D = re.compile(r"(1\d{3})_([A-Z]{3})_(ANG|DIS|FEA|HAP|NEU|SAD)_(LO|MD|HI|XX?)")
_CREMA_D_LEVELS = {"LO": "low", "MD": "medium", "HI": "high"}

_RAVDESS = re.compile(r"0([1-3])-0([12])-0([1-8])-0([12])-0([12])-0[12]-(0[1-9]|1\d|2[0-4])")
_RAVDESS_EMOTIONS = ("neutral", "calm", "happiness", "sadness", "anger", "fear", "disgust", "surprise")
_RAVDESS_MEDIA = ("video", "silent video", "audio")

# The first field should be 03, and is not in three files.
_BANGLASER = re.compile(r"\d\d-01-0([1-5])-0[12]-0([1-3])-0[1-3]-(\d\d)")
_BANGLASER_EMOTIONS = ("happiness", "sadness", "anger", "surprise", "neutral")

_JAVANESE = re.compile(r"(\d\d)-(\d\d)-0([1-6])_\d\d")
_JAVANESE_EMOTIONS = ("neutral", "sadness", "happiness", "surprise", "fear", "anger")


def emodb(stem: str) -> Row | None:
    if not (match := _EMODB.fullmatch(stem)):
        return None
    person, text, letter = match.groups()
    sex = "male" if person in _EMODB_MEN else "female"
    return {"person": person, "emotion": _EMODB_EMOTIONS[letter], "sex": sex, "text": text}


def crema_d(stem: str) -> Row | None:
    if not (match := _CREMA_D.fullmatch(stem)):
        return None
    person, text, emotion, level = match.groups()
    return {"person": person, "emotion": emotion, "text": text, "level": _CREMA_D_LEVELS.get(level, "")}


def ravdess(stem: str) -> Row | None:
    if not (match := _RAVDESS.fullmatch(stem)):
        return None
    medium, vocal, emotion, level, text, person = match.groups()
    return {
        "person": person,
        "emotion": _RAVDESS_EMOTIONS[int(emotion) - 1],
        "sex": _odd_is_male(person),
        "vocal": "speech" if vocal == "1" else "song",
        "level": "normal" if level == "1" else "strong",
        "text": text,
        "medium": _RAVDESS_MEDIA[int(medium) - 1],
    }


def banglaser(stem: str) -> Row | None:
    if not (match := _BANGLASER.fullmatch(stem)):
        return None
    emotion, text, person = match.groups()
    return {
        "person": person,
        "emotion": _BANGLASER_EMOTIONS[int(emotion) - 1],
        "sex": _odd_is_male(person),
        "text": text,
    }


def javanese(stem: str) -> Row | None:
    if not (match := _JAVANESE.fullmatch(stem)):
        return None
    person, text, emotion = match.groups()
    return {"person": person, "emotion": _JAVANESE_EMOTIONS[int(emotion) - 1], "text": text}


READERS: dict[str, Callable[[str], Row | None]] = {
    "emodb": emodb,
    "crema-d": crema_d,
    "ravdess": ravdess,
    "banglaser": banglaser,
    "javanese": javanese,
}


def recognise(paths: Sequence[PurePath]) -> list[tuple[str, str] | None]:
    """The corpus and person that each file's name points to.

    Many names fit both RAVDESS and BanglaSER. Those count as BanglaSER's beside a name that only it can have.
    """
    fits = [{name: row["person"] for name, read in READERS.items() if (row := read(path.stem))} for path in paths]
    preferred = "banglaser" if any(list(fit) == ["banglaser"] for fit in fits) else "ravdess"
    return [(preferred, fit[preferred]) if preferred in fit else next(iter(fit.items()), None) for fit in fits]


def _odd_is_male(person: str) -> str:
    return "male" if int(person) % 2 else "female"
