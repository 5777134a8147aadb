"""The emotions' names, and the other words that people use for them."""

EMOTIONS = ("anger", "disgust", "fear", "happiness", "neutral", "sadness", "surprise")
NEUTRAL = "neutral"

_SYNONYMS = {
    "anger": ("angry", "ang"),
    "boredom": ("bored",),
    "disgust": ("disgusted", "dis"),
    "fear": ("fearful", "afraid", "scared", "fea"),
    "happiness": ("happy", "joy", "joyful", "hap"),
    "neutral": ("neu",),
    "sadness": ("sad",),
    "surprise": ("surprised", "sur"),
}
_CANONICAL = {word: emotion for emotion, words in _SYNONYMS.items() for word in words}


def canonical_emotion(label: str) -> str:
    """Our name for a label as someone typed it. A label that we do not know is kept, in lower case.

    >>> canonical_emotion(" Happy")
    'happiness'
    """
    word = label.strip().casefold()
    return _CANONICAL.get(word, word)
