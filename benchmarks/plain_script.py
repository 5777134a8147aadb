"""What a researcher would write instead of semo-av: python plain_script.py VIDEO...

It only measures. It follows one face, and has no rules, model, tables or report.
"""

import sys

import av
import cv2
import mediapipe as mp
import numpy as np
import parselmouth

RATE_HZ = 16_000


def face_landmarks(path, mesh):
    capture, landmarks = cv2.VideoCapture(path), []
    while (frame := capture.read()[1]) is not None:
        if faces := mesh.process(cv2.cvtColor(frame, cv2.COLOR_BGR2RGB)).multi_face_landmarks:
            landmarks.append(np.array([(point.x, point.y, point.z) for point in faces[0].landmark]))
    return landmarks


def voice_contours(path):
    resampler = av.AudioResampler("flt", "mono", RATE_HZ)
    with av.open(path) as container:
        blocks = [block.to_ndarray()[0] for frame in container.decode(audio=0) for block in resampler.resample(frame)]
    sound = parselmouth.Sound(np.concatenate(blocks), RATE_HZ)
    return sound.to_pitch(), sound.to_intensity(), sound.to_formant_burg(), sound.to_mfcc()


if __name__ == "__main__":
    with mp.solutions.face_mesh.FaceMesh(refine_landmarks=True) as mesh:
        for path in sys.argv[1:]:
            print(path, len(face_landmarks(path, mesh)), len(voice_contours(path)[0]))
