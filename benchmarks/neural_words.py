"""The recogniser on sentences whose words are known, on other languages, and on music.

python -m benchmarks.neural_words DATA [MUSIC ...]
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

import semo_av
from semo_av.formats.transcripts import Transcript
from semo_av.media.audio import read_samples
from semo_av.media.info import SAMPLE_RATE_HZ
from semo_av.media.probe import probe
from semo_av.models.neural.words import split_words
from semo_av.sources.registry import DEFAULT_RECOGNIZER
from semo_av.voice.extract import find_utterances, voices_among
from semo_av.voice.neural.recognition import transcribe

SENTENCES = {
    "DFA": "Don't forget a jacket",
    "IEO": "It's 11 o'clock",
    "IOM": "I'm on my way to the meeting",
    "ITH": "I think I have a doctor's appointment",
    "ITS": "I think I've seen this before",
    "IWL": "I would like a new alarm clock",
    "IWW": "I wonder what this is about",
    "MTI": "Maybe tomorrow it will be cold",
    "TAI": "The airplane is almost full",
    "TIE": "That is exactly what happened",
    "TSI": "The surface is slick",
    "WSI": "We'll stop in a couple of minutes",
}


def sound(path: Path) -> np.ndarray:
    return np.concatenate([np.zeros(SAMPLE_RATE_HZ // 2, np.float32), *read_samples(probe(path))])


def heard(parts: list[np.ndarray]) -> Transcript:
    return transcribe(voices_among(find_utterances(parts, 0.0, (0.0, np.inf))), DEFAULT_RECOGNIZER)


def drawn(corpus: str, count: int) -> pd.DataFrame:
    table = pd.read_csv(Path(__file__).parents[1] / "data_manifests" / f"{corpus}.csv", dtype=str)
    return table.sample(count, random_state=0)


def edit_distance(said: list[str], written: list[str]) -> int:
    row = list(range(len(written) + 1))
    for word in said:
        above, row = row, [row[0] + 1]
        for at, other in enumerate(written):
            row.append(min(row[-1] + 1, above[at + 1] + 1, above[at] + (word != other)))
    return row[-1]


def word_errors(data: Path) -> str:
    """Each word must also be timed within its own recording to count as right."""
    table = drawn("crema-d", 40)
    parts = [sound(data / "crema-d" / path) for path in table["path"]]
    edges_s = np.cumsum([0, *map(len, parts)]) / SAMPLE_RATE_HZ
    texts = heard(parts).texts(edges_s[:-1], edges_s[1:])
    written = [[word for word in split_words(text or "") if word[0].isalnum()] for text in texts]
    said = [split_words(SENTENCES[code]) for code in table["text"]]
    return f"{sum(map(edit_distance, said, written))} errors in {sum(map(len, said))} words"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("music", type=Path, nargs="*", help="pieces without singing")
    arguments = parser.parse_args()
    print("CREMA-D:", word_errors(arguments.data), flush=True)
    for corpus in ("javanese", "banglaser"):
        for path in drawn(corpus, 3)["path"]:
            lines = heard([sound(arguments.data / corpus / path)]).lines()
            print(corpus, *lines.language, *lines.text, flush=True)
    if arguments.music:
        found = semo_av.analyze(arguments.music, transcribe=True, cache=False)
        voiced, lengths_s = found.summary["voice_coverage"], [probe(path).duration_s for path in arguments.music]
        print(f"{sum(lengths_s) / 60:.0f} minutes of music: a voice in {sum(voiced > 0)} of {len(voiced)} pieces")
        print(f"{np.average(voiced, weights=lengths_s):.1%} of the time; words:", *found.transcript["transcript"])
