"""The shipped text encoder on GoEmotions' test set, in Ekman's groups.

python -m benchmarks.neural_text DATA
"""

import argparse
from pathlib import Path

import numpy as np

from scripts.build_text_encoder import read_part
from semo_av.models.neural.words import Spoken
from semo_av.sources.registry import SHIPPED, load_sources

THRESHOLDS = np.arange(0.05, 0.96, 0.025)


def f1(answers: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """For each emotion. A comment may have several."""
    return 2 * (answers & truth).sum(axis=-2) / (answers.sum(axis=-2) + truth.sum(axis=-2))


def main(data: Path) -> None:
    model = load_sources(SHIPPED / "text")[0].classifier
    (dev, dev_truth), (test, truth) = read_part(data, "dev"), read_part(data, "test")
    usual = read_part(data, "train")[1].mean(axis=0)

    def chances(comments: list[Spoken]) -> np.ndarray:
        """The model assumes that every emotion is as likely, and this corpus's are not."""
        odds = np.exp(model.log_scores(comments)) * usual
        return odds / odds.sum(axis=1, keepdims=True)

    dev_f1 = f1(chances(dev) > THRESHOLDS[:, None, None], dev_truth)
    thresholds, found = THRESHOLDS[dev_f1.argmax(axis=0)], chances(test)
    scores = f1(found > thresholds, truth)
    resamples = np.random.default_rng(0).integers(len(test), size=(500, len(test)))
    low, high = np.quantile(f1((found > thresholds)[resamples], truth[resamples]).mean(axis=1), [0.025, 0.975])
    bare = [Spoken([word for word in comment.words if word[0].isalnum()]) for comment in test]
    print(f"dev macro-F1, on which the thresholds were chosen: {dev_f1.max(axis=0).mean():.3f}")
    print(f"test macro-F1: {scores.mean():.3f} (95% interval {low:.3f} to {high:.3f})")
    print(", ".join(f"{emotion} {score:.2f}" for emotion, score in zip(model.emotions, scores, strict=True)))
    print(f"with the likeliest emotion alone: {f1(found == found.max(axis=1, keepdims=True), truth).mean():.3f}")
    print(f"without marks and emoji: {f1(chances(bare) > thresholds, truth).mean():.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds goemotions/")
    main(parser.parse_args().data)
