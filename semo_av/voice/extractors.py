"""What can be measured in each utterance."""

from semo_av.extractor import Extractor, Redefined
from semo_av.voice import harmonic_product
from semo_av.voice.catalog import CUE_NAMES
from semo_av.voice.features import FEATURE_NAMES

_NOW_PRAATS = {
    name + form: Redefined(2, f"{name}_filtered{form}") for name in ("jitter", "shimmer") for form in ("", "_log")
}

VOICE_CUES = Extractor("cues", 2, "utterance", CUE_NAMES, ("praat-parselmouth",), always=True, redefined=_NOW_PRAATS)
"""Its version also stands for where utterances start and end, which all the others rely on."""
VOICE_FEATURES = Extractor("features", 2, "utterance", FEATURE_NAMES, always=True, redefined=_NOW_PRAATS)
"""`extract` measures these two together, into `VoiceMeasures`."""

HPS = Extractor("hps", 1, "utterance", harmonic_product.NAMES, function="semo_av.voice.harmonic_product:measure")
SMILE = {
    name: Extractor(name, 1, "utterance", (), ("opensmile",), "semo_av.voice.smile:measure").using(name=name)
    for name in ("is13", "egemaps")
}
CEPSTRA = Extractor("cepstra", 1, "utterance", function="semo_av.voice.neural.cepstra:measure")
# Whisper's encoder is slow enough for a minute of sound to be worth sharing among workers.
WHISPER = Extractor("whisper", 1, "utterance", (), ("torch",), "semo_av.voice.neural.encoder:measure", chunk_s=20)
WORDS = Extractor("words", 1, "utterance", (), ("torch", "transformers"), "semo_av.voice.neural.recognition:measure")

UTTERANCE_EXTRACTORS = {
    one.name: one for one in (VOICE_CUES, VOICE_FEATURES, HPS, *SMILE.values(), CEPSTRA, WHISPER, WORDS)
}
