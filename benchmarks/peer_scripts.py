"""The peers, for a Python of their own: python peer_scripts.py fer VIDEO, or python peer_scripts.py opensmile SOUND."""

import sys
import time

FER_FRAMES = 300


def fer(path):
    """Read the first frames only, and return the seconds that the others would take at that rate."""
    import cv2
    from fer.fer import FER

    detector, capture = FER(), cv2.VideoCapture(path)
    started_s = time.perf_counter()
    for _ in range(FER_FRAMES):
        detector.detect_emotions(capture.read()[1])
    return (time.perf_counter() - started_s) * (capture.get(cv2.CAP_PROP_FRAME_COUNT) / FER_FRAMES - 1)


def opensmile(path):
    from opensmile import FeatureLevel, FeatureSet, Smile

    return Smile(FeatureSet.ComParE_2016, FeatureLevel.Functionals).process_file(path).size


if __name__ == "__main__":
    print({"fer": fer, "opensmile": opensmile}[sys.argv[1]](sys.argv[2]))
