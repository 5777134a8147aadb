"""Build what tells voices apart: convert Resemblyzer's network, and learn how to compare its voiceprints.

    pip download --no-deps Resemblyzer==0.1.4
    python -m scripts.build_speaker_model Resemblyzer-0.1.4-py3-none-any.whl DATA_FOLDER

It needs PyTorch to read the weights, and takes about three minutes on one core.
"""

import argparse
import zlib
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
from scipy.linalg import eigh
from sklearn.linear_model import LogisticRegression, Ridge

from benchmarks.conversations import is_test_reader, read_sound, telephone
from scripts.corpus_listings import corpus_listing
from scripts.simulated_setup import rerecord
from scripts.speaker_network import convert
from semo_av.people.voices import Stretches, VoiceSpace
from semo_av.voice import voiceprints
from semo_av.voice.extract import find_utterances
from semo_av.voice.voiceprints import SHIPPED, WIDTH, Voiceprints

_ACTORS, _READERS = ("emodb", "crema-d", "banglaser"), "librispeech"
_TAKES_EACH, _DIMENSIONS, _FOLDS = 42, 96, 4
_WORDS_SHARE = 0.5
_AROUSED = ("anger", "fear", "happiness", "surprise")
_FALSE_SPLITS = 0.005
"""The share of held-out lone speakers who may be taken for two."""
_MARGIN = 0.8
"""In log odds, beyond that. Real talk varies more than these short readings do."""


@dataclass(frozen=True)
class Take:
    corpus: str
    person: str
    emotion: str
    setup: str
    prints: Voiceprints
    sex: str


def measure_takes(data: Path) -> Iterator[Take]:
    """Each as recorded, and through a simulated room or telephone line. Readers go through both."""
    readers = [path for path in sorted((data / _READERS).glob("*.opus")) if not is_test_reader(path)]
    people = {(_READERS, path.stem.split("-")[0]): [(path, "")] for path in readers}
    sexes = {}
    for corpus in _ACTORS:
        for trial in corpus_listing(data, corpus, None).trials:
            if trial.columns["medium"] == "audio" and not trial.columns.get("flaw"):
                people.setdefault((corpus, trial.person), []).append((trial.path, trial.label))
                sexes[corpus, trial.person] = trial.columns["sex"]
    for (corpus, person), clips in people.items():
        clips, heard = sorted(clips, key=lambda clip: _hash(clip[0].stem))[:_TAKES_EACH], []
        for number, (path, emotion) in enumerate(clips):
            setups = {"recorded": (samples := read_sound(path))}
            if corpus == _READERS or number % 2:
                setups["telephone"] = telephone(samples)
            if corpus == _READERS or not number % 2:
                setups["room"] = rerecord(samples, f"room {_hash(person) % 12}", path.stem)
            heard += [(emotion, setup, sound) for setup, sound in setups.items()]
        for (emotion, setup, _), prints in zip(heard, _prints_of([sound for *_, sound in heard]), strict=True):
            if len(prints.start_s):
                yield Take(corpus, f"{corpus} {person}", emotion, setup, prints, sexes.get((corpus, person), ""))


def _prints_of(sounds: list[np.ndarray]) -> list[Voiceprints]:
    """Many at once are faster, so each is put a minute after the last."""
    found = voiceprints.measure(
        utterance for n, sound in enumerate(sounds) for utterance in find_utterances([sound], 60.0 * n, (0, np.inf))
    )
    return [found.select(found.start_s // 60 == n) for n in range(len(sounds))]


def _hash(text: str) -> int:
    return zlib.crc32(text.encode())


def _grouped(takes: Iterable[Take], key: Callable[[Take], Hashable]) -> list[list[Take]]:
    groups = defaultdict(list)
    for take in takes:
        groups[key(take)].append(take)
    return list(groups.values())


def _rows(takes: list[Take]) -> tuple[np.ndarray, np.ndarray]:
    prints = Voiceprints.concatenate([take.prints for take in takes])
    return prints.vectors.astype(float), prints.end_s - prints.start_s


def _mean(takes: list[Take]) -> np.ndarray:
    vectors, length_s = _rows(takes)
    return np.average(vectors, 0, length_s)


def _covariance(sets: Iterable[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
    """Of weighted rows about the mean of their own set."""
    parts = [(np.cov(rows.T, aweights=weights, bias=True) * weights.sum(), weights.sum()) for rows, weights in sets]
    return sum(scatter for scatter, _ in parts) / sum(weight for _, weight in parts)


def fit_space(takes: list[Take]) -> VoiceSpace:
    """Linear discriminants: the directions in which people differ, and one person's words and emotions do not."""

    def means(some: list[Take], key: Callable[[Take], Hashable]) -> tuple[np.ndarray, np.ndarray]:
        groups = _grouped(some, key)
        return np.array([_mean(group) for group in groups]), np.ones(len(groups))

    acted = _grouped((take for take in takes if take.emotion and take.setup == "recorded"), lambda take: take.person)
    words = _covariance(map(_rows, _grouped(takes, lambda take: (take.person, take.setup, take.emotion))))
    emotions = _covariance(means(own, lambda take: take.emotion) for own in acted)
    alike = [means(some, lambda take: take.person) for some in _grouped(takes, lambda take: (take.corpus, take.setup))]
    within = emotions + _WORDS_SHARE * words
    ratios, directions = eigh(_covariance(alike), within + np.trace(within) / WIDTH * np.eye(WIDTH))
    projection = (directions * np.sqrt(ratios.clip(0) / (1 + ratios)))[:, -_DIMENSIONS:]
    acted_takes = [take for take in takes if take.emotion]
    arousal = _direction(takes, [take.emotion in _AROUSED for take in takes], 3)
    manly = _direction(acted_takes, [take.sex == "male" for take in acted_takes], 1)
    arrays = (_mean(takes), projection, np.c_[arousal, manly], np.empty(0))
    return VoiceSpace(*(values.astype(np.float32) for values in arrays))


def _direction(takes: list[Take], truth: list[bool], ridge: float) -> np.ndarray:
    """A reader's take is four times as long as an actor's."""
    weights = [1 if take.emotion else 4 for take in takes]
    return Ridge(ridge).fit([_mean([take]) for take in takes], truth, weights).coef_


def _one_after_another(turns: list[Voiceprints]) -> Voiceprints:
    starts_s = np.cumsum([0, *(turn.end_s[-1] - turn.start_s[0] + 0.5 for turn in turns)])
    shifts_s = [start_s - turn.start_s[0] for turn, start_s in zip(turns, starts_s, strict=False)]
    shifted = zip(turns, shifts_s, strict=True)
    return Voiceprints.concatenate([Voiceprints(turn.start_s + s, turn.end_s + s, turn.vectors) for turn, s in shifted])


def _contrasts(takes: list[Take], space: VoiceSpace) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """For each lone speaker, the contrasts met while grouping them; for each pair of people, the last one."""
    random, lone, pairs = np.random.default_rng(0), [], []
    for some in _grouped(takes, lambda take: (take.corpus, take.setup)):
        people = _grouped(some, lambda take: take.person)
        for own in people:
            for count in {len(own), min(len(own), 8)}:
                by_emotion = [take.prints for take in sorted(own[:count], key=lambda take: take.emotion)]
                if found := [one for _, one in Stretches(_one_after_another(by_emotion), space).joinings()]:
                    lone.append(np.array(found))
        for _ in range(2 * len(people) if some[0].corpus == _READERS else len(people) // 2):
            two = [[take.prints for take in people[n]] for n in random.choice(len(people), 2, replace=False)]
            talk = _one_after_another([*two[0], *two[1]])
            first = np.arange(len(talk.start_s)) < sum(len(turn.start_s) for turn in two[0])
            # With some of the speech, or how much there is would tell pairs from the groups within one speaker.
            heard = [own & (own.cumsum() <= random.integers(3, 25)) for own in (first, ~first)]
            pairs.append(Stretches(talk, space).contrast(*heard))
    return lone, pairs


def fit_weights(takes: list[Take]) -> np.ndarray:
    """Logistic regression on people whom the space has not met, with its zero set by how rarely one may be split."""
    lone, pairs = [], []
    for fold in range(_FOLDS):
        sides = [[take for take in takes if (_hash(take.person) % _FOLDS == fold) == held] for held in (False, True)]
        more_lone, more_pairs = _contrasts(sides[1], fit_space(sides[0]))
        lone, pairs = lone + more_lone, pairs + more_pairs
    same = np.concatenate(lone)
    model = LogisticRegression(C=30, fit_intercept=False, max_iter=1000)
    weights = model.fit(np.vstack([same, pairs]), np.r_[np.zeros(len(same)), np.ones(len(pairs))]).coef_[0]
    weights[-1] -= np.quantile([(own @ weights).max() for own in lone], 1 - _FALSE_SPLITS) + _MARGIN
    print(f"{len(lone)} lone speakers; {np.mean(np.array(pairs) @ weights > 0):.0%} of {len(pairs)} pairs told apart")
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("wheel", type=Path)
    parser.add_argument("data", type=Path)
    options = parser.parse_args()
    convert(options.wheel)
    takes = list(measure_takes(options.data))
    np.savez(SHIPPED / "space.npz", **asdict(replace(fit_space(takes), weights=fit_weights(takes))))


if __name__ == "__main__":
    main()
