"""The peers, for a Python of their own: python peer_scripts.py fer VIDEO, or python peer_scripts.py opensmile SOUND."""

import sys


def fer(path):
    import cv2
    from fer.fer import FER

    detector, capture, faces = FER(), cv2.VideoCapture(path), 0
    while (frame := capture.read()[1]) is not None:
        faces += len(detector.detect_emotions(frame))
    return faces


def opensmile(path):
    from opensmile import FeatureLevel, FeatureSet, Smile

    return Smile(FeatureSet.ComParE_2016, FeatureLevel.Functionals).process_file(path).size


if __name__ == "__main__":
    print({"fer": fer, "opensmile": opensmile}[sys.argv[1]](sys.argv[2]))
