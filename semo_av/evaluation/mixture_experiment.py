"""The skew paper's experiment: skew against plain mixtures, for each emotion in each of two voice groups."""

PAPER_EMOTIONS = ("anger", "boredom", "happiness", "neutral", "sadness")
