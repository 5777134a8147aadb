"""The peers, for a Python of their own: python peer_scripts.py fer VIDEO | fer-stills PICTURE... | opensmile SOUND"""

import sys
import time

FER_FRAMES, FER_STILLS = 300, 100


def fer(path):
    """Read the first frames only, and return the seconds that the others would take at that rate."""
    import cv2
    from fer.fer import FER

    detector, capture = FER(), cv2.VideoCapture(path)
    started_s = time.perf_counter()
    for _ in range(FER_FRAMES):
        detector.detect_emotions(capture.read()[1])
    return (time.perf_counter() - started_s) * (capture.get(cv2.CAP_PROP_FRAME_COUNT) / FER_FRAMES - 1)


def fer_stills(*paths):
    """Likewise for pictures."""
    import cv2
    from fer.fer import FER

    detector = FER()
    detector.detect_emotions(cv2.imread(paths[0]))  # The first call also builds the model.
    started_s = time.perf_counter()
    for path in paths[1:FER_STILLS]:
        detector.detect_emotions(cv2.imread(path))
    return (time.perf_counter() - started_s) * (len(paths) - FER_STILLS) / (FER_STILLS - 1)


def opensmile(path):
    from opensmile import FeatureLevel, FeatureSet, Smile

    return Smile(FeatureSet.ComParE_2016, FeatureLevel.Functionals).process_file(path).size


if __name__ == "__main__":
    print({"fer": fer, "fer-stills": fer_stills, "opensmile": opensmile}[sys.argv[1]](*sys.argv[2:]))
