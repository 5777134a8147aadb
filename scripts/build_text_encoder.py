"""Train the shipped English text encoder on GoEmotions.

python -m scripts.build_text_encoder DATA
"""

import argparse
import gzip
from collections import Counter
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from semo_av.emotions import canonical_emotion
from semo_av.models.neural.recurrent import EMBEDDING, RecurrentModel, RecurrentNetwork, TextEncoder
from semo_av.models.neural.recurrent_training import Lessons, Schedule, fit, seeded
from semo_av.models.neural.stored import SHIPPED
from semo_av.models.neural.words import Spoken, split_words
from semo_av.sources.recurrent import RecurrentSource
from semo_av.sources.registry import save_sources
from semo_av.voice.neural.checkpoints import from_hub

WORD_VECTORS = "sentence-transformers/all-MiniLM-L6-v2"
SCHEDULE = Schedule(epochs=4, rate=3e-3, batch=128, embedding_rate=2e-3)


def read_part(data: Path, part: str) -> tuple[list[Spoken], np.ndarray]:
    """The comments, and for each of them which emotions its raters chose."""
    with gzip.open(data / "goemotions" / f"{part}.tsv.gz", "rt", encoding="utf-8") as stream:
        rows = [line.split("\t") for line in stream]
    chosen = np.array([[str(number) in row[1].split(",") for number in range(7)] for row in rows])
    return [Spoken(split_words(row[0])) for row in rows], chosen


@torch.no_grad()
def word_vectors(words: list[str]) -> torch.Tensor:
    """Each word's sentence embedding, on the main axes of them all."""
    folder = from_hub(WORD_VECTORS)
    tokenizer, model = AutoTokenizer.from_pretrained(folder), AutoModel.from_pretrained(folder, dtype=torch.float32)
    pieces = tokenizer(words).input_ids
    vectors = torch.empty(len(words), model.config.hidden_size)
    for length in set(map(len, pieces)):
        rows = [at for at, numbers in enumerate(pieces) if len(numbers) == length]
        vectors[rows] = model(torch.tensor([pieces[at] for at in rows])).last_hidden_state.mean(dim=1)
    vectors -= vectors.mean(dim=0)
    vectors = vectors @ torch.linalg.svd(vectors, full_matrices=False).Vh[:EMBEDDING].T
    return 0.3 * vectors / vectors.std()


def lessons(comments: list[Spoken], chosen: np.ndarray, weights: np.ndarray) -> Lessons:
    targets = chosen / chosen.sum(axis=1, keepdims=True) * weights
    return Lessons(comments, torch.tensor(targets / targets.sum(axis=1).mean(), dtype=torch.float32))


def build(data: Path) -> RecurrentModel:
    train, dev = read_part(data, "train"), read_part(data, "dev")
    counts = Counter(word for comment in train[0] for word in comment.words)
    vocabulary = [word for word, count in counts.most_common() if count > 1]
    # Rare emotions get half of their due in training, where more would be noisy, and the rest in the biases.
    weights = train[1].mean(axis=0) ** -0.5
    with seeded(0):
        encoder = TextEncoder(vocabulary)
        encoder.embedding.weight.data = torch.cat([torch.zeros(1, EMBEDDING), word_vectors(vocabulary)])
        network = fit(
            RecurrentNetwork(len(weights), text=encoder), lessons(*train, weights), lessons(*dev, weights), SCHEDULE
        )
    network.head.bias.data += torch.tensor(np.log(weights))
    emotions = map(canonical_emotion, (data / "goemotions" / "labels.txt").read_text(encoding="utf-8").split())
    return RecurrentModel(tuple(emotions), network, english=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds goemotions/")
    save_sources([RecurrentSource(build(parser.parse_args().data), ())], SHIPPED / "text")
