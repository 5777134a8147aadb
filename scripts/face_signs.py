"""Which units may speak for and against each emotion, after the FACS prototypes and the thesis's Table 4-2."""

from semo_av.emotions import NEUTRAL

_FROWN = ("inner brows lowered", "outer brows lowered", "brows drawn together", "brow furrowed")
_SMILE = ("lip corners raised", "cheeks raised")
SIGNS = {
    # AU4, 5, 7, 10, 17, 23, 24 and 38.
    "anger": (
        *_FROWN,
        "brows slanted down inward",
        "eyes widened",
        "lower lids tensed",
        "lower lip pushed up",
        "lips thinned",
        "lips pressed",
        "mouth narrowed",
        "teeth bared",
        "nose widened",
    ),
    # AU9 and 10, with AU4, 6, 7, 15 and 17.
    "disgust": (
        "nose wrinkled",
        "upper lip raised",
        "face scrunched",
        "folds beside the mouth deepened",
        "inner brows lowered",
        "brows slanted down inward",
        "eyes squeezed",
        "lower lids tensed",
        "lower lip pushed up",
        "lip corners lowered",
    ),
    # AU1, 2, 4, 5, 16, 20 and 25.
    "fear": (
        "inner brows raised",
        "outer brows raised",
        "brows slanted up inward",
        "brows drawn together",
        "brow furrowed",
        "eyes widened",
        "lips stretched sideways",
        "lower lip held down",
        "teeth visible",
        "teeth bared",
        "lips thinned",
    ),
    # AU6, 12 and 25.
    "happiness": (*_SMILE, "mouth stretched", "folds beside the mouth deepened", "teeth visible", "eyes squeezed"),
    NEUTRAL: (),
    # AU1, 4, 15, 17 and 43.
    "sadness": (
        "inner brows raised",
        "brows slanted up inward",
        "brows drawn together",
        "brow furrowed",
        "upper lids drooping",
        "lip corners lowered",
        "cheeks lowered",
        "lower lip pushed up",
    ),
    # AU1, 2, 5 and 26.
    "surprise": (
        "inner brows raised",
        "outer brows raised",
        "eyes widened",
        "lower lids lowered",
        "jaw dropped",
        "mouth held open",
        "mouth narrowed",
    ),
}
"""The units that may speak for each emotion."""
AGAINST = {
    "anger": (
        "lip corners raised",
        "inner brows raised",
        "outer brows raised",
        "brows slanted up inward",
        "nose wrinkled",
        "mouth stretched",
    ),
    "disgust": (
        "eyes widened",
        "outer brows raised",
        "mouth stretched",
        "brows slanted up inward",
        "lips pressed",
        "lips thinned",
    ),
    "fear": (*_SMILE, "nose wrinkled", "lower lip pushed up", "eyes squeezed", "mouth narrowed", "lips pressed"),
    "happiness": (
        *_FROWN,
        "brows slanted up inward",
        "lip corners lowered",
        "nose wrinkled",
        "eyes widened",
        "mouth narrowed",
    ),
    NEUTRAL: tuple(dict.fromkeys(name for names in SIGNS.values() for name in names if name != "upper lids drooping")),
    "sadness": (
        "lip corners raised",
        "mouth held open",
        "teeth visible",
        "nose wrinkled",
        "eyes widened",
        "outer brows raised",
        "brows slanted down inward",
        "upper lip raised",
    ),
    "surprise": (
        *_FROWN,
        "lower lids tensed",
        "nose wrinkled",
        "mouth stretched",
        "lip corners lowered",
        "lips pressed",
    ),
}
"""The units that may speak against it: they belong to another emotion, or undo one of its own."""
