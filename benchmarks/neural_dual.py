"""The audio encoder, the text encoder and the two joined, each tested on a third of the people.

    python -m benchmarks.neural_dual DATA OUTPUT [synthetic] [emodb] [ravdess]

In the synthetic set, made with espeak-ng, the words say whether an emotion is pleasant and the tone whether it is
aroused, so that either half alone can get only one answer in two right. The corpora's actors read fixed sentences.
"""

import argparse
import itertools
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd

VOICES = [f"m{number}" for number in range(1, 8)] + [f"f{number}" for number in range(1, 6)]
EMOTIONS = {(True, True): "happiness", (True, False): "calm", (False, True): "anger", (False, False): "sadness"}
"""By whether it is pleasant, and whether it is aroused."""
THINGS = ("The meal", "Our trip", "That film", "The meeting", "Your letter", "This morning", "The concert", "My week")
LINKS = ("was", "was really", "turned out", "has been")
PRAISE = (
    "wonderful lovely great delightful excellent pleasant amazing perfect brilliant fantastic beautiful awesome "
    "superb enjoyable fun nice terrific fabulous splendid marvellous good glorious charming outstanding"
)
BLAME = (
    "terrible awful horrible dreadful miserable painful nasty disappointing useless bad disgusting pathetic "
    "annoying horrid unbearable stupid lousy depressing ugly rotten hopeless unfair tragic appalling"
)
SENTENCES = {
    "ravdess": {"1": "Kids are talking by the door.", "2": "Dogs are sitting by the door."},
    "emodb": {
        "a01": "Der Lappen liegt auf dem Eisschrank.",
        "a02": "Das will sie am Mittwoch abgeben.",
        "a04": "Heute abend könnte ich es ihm sagen.",
        "a05": "Das schwarze Stück Papier befindet sich da oben neben dem Holzstück.",
        "a07": "In sieben Stunden wird es soweit sein.",
        "b01": "Was sind denn das für Tüten, die da unter dem Tisch stehen?",
        "b02": "Sie haben es gerade hochgetragen und jetzt gehen sie wieder runter.",
        "b03": "An den Wochenenden bin ich jetzt immer nach Hause gefahren und habe Agnes besucht.",
        "b09": "Ich will das eben wegbringen und dann mit Karl was trinken gehen.",
        "b10": "Die wird auf dem Platz sein, wo wir sie immer hinlegen.",
    },
}
CONDITIONS = ("audio_encoder", "text_encoder", "dual_encoder")


def synthesise(folder: Path, voices: list[str], takes: int) -> pd.DataFrame:
    """A manifest of new recordings. Each voice judges things in words of its own, or their sound would tell."""
    folder.mkdir(parents=True, exist_ok=True)
    random, rows = np.random.default_rng(0), []
    for (voice, split), (pleasant, aroused), take in itertools.product(_split(voices).items(), EMOTIONS, range(takes)):
        judgements = (PRAISE if pleasant else BLAME).split()[voices.index(voice) :: len(voices)]
        text = f"{random.choice(THINGS)} {random.choice(LINKS)} {random.choice(judgements)}."
        pitch, words_a_minute = random.normal((68, 185) if aroused else (38, 140), (9, 14)).round().astype(int)
        path = (folder / f"{voice}-{len(rows)}-{take}.wav").resolve()
        options = ["-v", f"en-us+{voice}", "-p", str(pitch), "-s", str(words_a_minute), "-w", str(path)]
        subprocess.run(["espeak-ng", *options, text], check=True)
        rows.append((path, voice, EMOTIONS[pleasant, aroused], text, split))
    return pd.DataFrame(rows, columns=["path", "person", "emotion", "transcript", "split"])


def corpus_manifest(data: Path, corpus: str) -> pd.DataFrame:
    table = pd.read_csv(Path(__file__).parents[1] / "data_manifests" / f"{corpus}.csv", dtype=str)
    table = table[table["vocal"] == "speech"] if "vocal" in table else table
    return table.assign(
        path=[data.resolve() / corpus / path for path in table["path"]],
        transcript=table["text"].map(SENTENCES[corpus]),
        split=table["person"].map(_split(sorted(set(table["person"])))),
    )


def _split(people: list[str]) -> dict[str, str]:
    return {person: "test" if at % 3 == 1 else "train" for at, person in enumerate(people)}


def compare(manifest: pd.DataFrame, folder: Path) -> dict[str, float]:
    folder.mkdir(parents=True, exist_ok=True)
    manifest.to_csv(folder / "manifest.csv", index=False)
    options = ["--train", "--split", "split", "--model", "dual-encoder", "--modality", "voice", "--no-report"]
    command = [Path(sys.executable).with_name("semo-av"), "evaluate", folder / "manifest.csv", "-o", folder / "results"]
    subprocess.run([*command, *options], check=True, stdout=sys.stderr)
    conditions = json.loads((folder / "results" / "metrics.json").read_bytes())["conditions"]
    return {name: conditions[name]["uar"] for name in CONDITIONS}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("sets", nargs="*", default=["synthetic", *SENTENCES])
    arguments = parser.parse_args()
    for name in arguments.sets:
        folder = arguments.output / name
        table = synthesise(folder, VOICES, 8) if name == "synthetic" else corpus_manifest(arguments.data, name)
        print(name, *(f"{condition} {uar:.1%}" for condition, uar in compare(table, folder).items()), flush=True)
