"""Importers: from a corpus as it lies on disk to the rows of a manifest."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import pandas as pd

from semo_av.emotions import canonical_emotion
from semo_av.errors import InputError, UsageError, unknown
from semo_av.media.discovery import PICTURE_SUFFIXES, VIDEO_SUFFIXES, find_recordings, sequence_pictures
from semo_av.training.corpus_names import READERS, Row

_MEDIA_BY_PREFERENCE = ("video", "audio", "silent video")
_LOSSLESS = (".wav", ".flac")
_CK_FILE = re.compile(r"(S\d{3})_(\d{3})_\d+(_emotion|_facs)?")
_CK_EMOTIONS = ("neutral", "anger", "contempt", "disgust", "fear", "happiness", "sadness", "surprise")
_LONDON_EMOTIONS = {"neutral": "neutral", "smiling": "happiness"}

# Flawed files stay in the manifest, so that figures compare with published ones. No copy crosses people.
_FLAWS = {
    "crema-d": {
        "1076_MTI_SAD_XX": "silent",
        **dict.fromkeys(("1006_TIE_HAP_XX", "1006_TIE_NEU_XX"), "one sound with two labels"),
        **dict.fromkeys(("1013_WSI_DIS_XX", "1013_WSI_SAD_XX"), "one sound with two labels"),
        **dict.fromkeys(("1017_IWW_ANG_XX", "1017_IWW_FEA_XX"), "one sound with two labels"),
    },
    "banglaser": dict.fromkeys(("03-01-01-01-03-03-15", "03-01-01-01-01-03-17"), "duplicate"),
    "ravdess": {"03-01-03-01-02-02-07": "duplicate"},
}


def import_corpus(corpus: str, root: Path) -> pd.DataFrame:
    """A row of text for each recording, with its path relative to ``root``. What is unknown is empty."""
    if corpus not in _IMPORTERS:
        raise UsageError(unknown("corpus", corpus, _IMPORTERS))
    if not root.is_dir():
        raise InputError(f"{root}: not a folder")
    table = pd.DataFrame(_IMPORTERS[corpus](root)).fillna("")
    if table.empty:
        raise InputError(f"{root}: no recording in or below it is named or laid out as in '{corpus}'")
    table["emotion"] = table["emotion"].map(canonical_emotion)
    table["path"] = [Path(path).relative_to(root).as_posix() for path in table["path"]]
    return table if corpus == "folders" else table.assign(corpus=corpus)


def one_per_performance(table: pd.DataFrame) -> pd.DataFrame:
    """Releases hold one take as video, WAV and MP3. Keep the fullest, so that no take counts twice."""
    if "performance" not in table:
        return table
    medium = table.get("medium", ["audio"] * len(table))
    rank = [
        2 * _MEDIA_BY_PREFERENCE.index(kind) + (not path.lower().endswith(_LOSSLESS))
        for kind, path in zip(medium, table["path"], strict=True)
    ]
    best = table.assign(rank=rank).sort_values("rank", kind="stable").drop_duplicates("performance")
    return best.sort_index().drop(columns=["rank", "performance"])


def name_people(table: pd.DataFrame, pattern: str) -> pd.DataFrame:
    """Take each row's person from its path: the pattern's first group, or all that it matches."""
    try:
        compiled = re.compile(pattern)
    except re.error as error:
        raise UsageError(f"--person '{pattern}' is not a regular expression: {error}") from error
    people = []
    for path in table["path"]:
        match = compiled.search(path)
        if not (person := match and match[min(1, compiled.groups)]):
            raise UsageError(f"--person '{pattern}' finds no name in '{path}'")
        people.append(person)
    return table.assign(person=people)


def _files(root: Path) -> Iterator[Path]:
    for recording in find_recordings(root):
        yield from sequence_pictures(recording) if recording.is_dir() else [recording]


def _named(corpus: str, root: Path) -> Iterator[Row]:
    for path in _files(root):
        if path.suffix.lower() not in PICTURE_SUFFIXES and (row := READERS[corpus](path.stem)):
            row = {"path": str(path), **row}
            row.setdefault("medium", "video" if path.suffix.lower() in VIDEO_SUFFIXES else "audio")
            if corpus in _FLAWS:
                row["flaw"] = _FLAWS[corpus].get(path.stem, "") if row["medium"] == "audio" else ""
            # RAVDESS's first field is the medium.
            yield row | {"performance": path.stem[3:] if corpus == "ravdess" else path.stem}


def _crema_d(root: Path) -> Iterator[Row]:
    columns = {"Sex": "sex", "Race": "race", "Ethnicity": "ethnicity", "Age": "age"}
    people = _people([root, root.resolve().parent], ["VideoDemographics.csv"], "ActorID", columns)
    return (row | people.get(row["person"], {}) for row in _named("crema-d", root))


def _london(root: Path) -> Iterator[Row]:
    columns = {"face_gender": "sex", "face_eth": "race", "face_age": "age"}
    people = _people([root], ["people.csv", "london_faces_info.csv"], "face_id", columns)
    for path in _files(root):
        emotion = _LONDON_EMOTIONS.get(path.parent.name.lower().removesuffix("_front"))
        if emotion and (match := re.match(r"\d{3}", path.stem)):
            yield {"path": str(path), "person": match[0], "emotion": emotion} | people.get(match[0], {})


def _people(folders: list[Path], names: list[str], key: str, columns: dict[str, str]) -> dict[str, Row]:
    """Each person's groups from the corpus's own table, where this copy has it."""
    path = next((folder / name for folder in folders for name in names if (folder / name).is_file()), None)
    if path is None:
        return {}
    try:
        table = pd.read_csv(path, dtype=str, usecols=[key, *columns]).fillna("")
    except ValueError as error:
        raise InputError(f"{path}: not the corpus's table of people: {error}") from error
    return {
        row[key].zfill(3): {ours: row[theirs].lower() for theirs, ours in columns.items()}
        for _, row in table.iterrows()
    }


def _cohn_kanade(root: Path) -> Iterator[Row]:
    """A row for each sequence. The column of FACS codes is there only if this copy has some."""
    labels, codes = _cohn_kanade_files(root, "Emotion"), _cohn_kanade_files(root, "FACS")
    sequences: dict[tuple[str, ...], Path] = {}
    # Where both releases are present, the extended one wins.
    for folder in sorted(find_recordings(root), key=lambda path: "cohn-kanade-images" not in path.parts):
        if folder.is_dir() and (match := _CK_FILE.fullmatch(sequence_pictures(folder)[0].stem)):
            sequences.setdefault(match.group(1, 2), folder)
    for key, folder in sorted(sequences.items()):
        emotion = _cohn_kanade_label(labels[key]) if key in labels else ""
        coded = {"facs": _cohn_kanade_codes(codes[key])} if key in codes else {}
        yield {"path": str(folder), "person": key[0], "emotion": emotion, "neutral": "first"} | coded


def _cohn_kanade_files(root: Path, folder: str) -> dict[tuple[str, ...], Path]:
    """By person and sequence. They may lie beside the pictures, or in their own folder in or beside the root."""
    pattern = f"S*_{folder.lower()}.txt"
    files = [*root.rglob(pattern), *(root.resolve().parent / folder).rglob(pattern)]
    return {match.group(1, 2): path for path in files if (match := _CK_FILE.fullmatch(path.stem))}


def _cohn_kanade_codes(path: Path) -> str:
    """Such as ``1+2B+25``. The letter is the intensity, where the coder rated it."""
    letters: dict[float, str] = dict(enumerate(["", *"ABCDE"]))
    try:
        lines = [line.split() for line in path.read_text(encoding="utf-8-sig").splitlines() if line.strip()]
        units = sorted((float(unit), float(intensity)) for unit, intensity in lines)
    except ValueError as error:
        raise InputError(f"{path}: a line of FACS codes is a unit's number and its intensity") from error
    return "+".join(f"{unit:g}{letters.get(intensity, '')}" for unit, intensity in units) or "0"


def _cohn_kanade_label(path: Path) -> str:
    emotions: dict[float, str] = dict(enumerate(_CK_EMOTIONS))
    try:
        return emotions[float(path.read_text(encoding="utf-8-sig"))]
    except (KeyError, ValueError) as error:
        raise InputError(f"{path}: a Cohn-Kanade label is one whole number from 0 to 7") from error


def _folders(root: Path) -> Iterator[Row]:
    """Pictures right inside an emotion's folder are stills, however they are numbered."""
    for recording in find_recordings(root):
        emotion, *below = recording.relative_to(root).parts or ("",)
        if emotion and (root / emotion).is_dir():
            for path in [recording] if below else sequence_pictures(recording):
                yield {"path": str(path), "person": "", "emotion": emotion}


_IMPORTERS: dict[str, Callable[[Path], Iterator[Row]]] = {
    **{corpus: partial(_named, corpus) for corpus in READERS},
    "crema-d": _crema_d,
    "ckplus": _cohn_kanade,
    "london": _london,
    "folders": _folders,
}
