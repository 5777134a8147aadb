"""Utterances and their text as the recurrent encoders read them."""

import re
import unicodedata
from collections.abc import Container, Sequence
from typing import NamedTuple

from semo_av.arrays import FloatArray

MOST_WORDS = 60
# Scripts without spaces go by the character. Marks of vowels, as in Bangla, stay inside their words.
_WORD = re.compile(
    r"[\u3040-\u30ff\u4e00-\u9fff\u2600-\u27bf\U0001f300-\U0001faff!?]|:[()]"
    r"|(?:[^\W_\u3040-\u30ff\u4e00-\u9fff]|[\u0900-\u0963\u0966-\u0dff]|(?<=\w)'(?=\w))+"
)
_ASIDE = re.compile(r"\[[^\[\]]{0,80}\]")


class Spoken(NamedTuple):
    """One utterance. A model needs only the parts that it reads."""

    words: Sequence[str] = ()
    frames: FloatArray | None = None
    prosody: FloatArray | None = None


def split_words(text: str) -> list[str]:
    """Words, exclamation and question marks, and emoji. An aside in square brackets was not said.

    >>> split_words("[laughs] Don’t, Sam!")
    ["don't", 'sam', '!']
    """
    plain = unicodedata.normalize("NFC", _ASIDE.sub(" ", text)).casefold().replace("’", "'")
    return _WORD.findall(plain)


def known_share(text: str, vocabulary: Container[str]) -> float:
    """The share of a text's words that a vocabulary holds. Numbers and marks belong to no language."""
    words = [word for word in split_words(text) if word[0].isalpha()]
    return sum(word in vocabulary for word in words) / max(len(words), 1)
