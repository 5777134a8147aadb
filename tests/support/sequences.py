"""Synthetic sequences in the layout of CK+, from rest to a peak."""

import cv2
import numpy as np

CODES = {"neutral": 0, "anger": 1, "disgust": 3, "fear": 4, "happiness": 5, "sadness": 6, "surprise": 7}


def warped_frames(portrait, shift, count=4):
    """The portrait moving by even steps from rest to the whole of a (478, 3) shift."""
    return [portrait.draw(portrait.posed(share * shift), teeth=0.7) for share in np.linspace(0, 1, count)]


def write_sequence(root, person, emotion, frames):
    """Add the person's next sequence to a corpus under ``root``. It is grey, as most of CK+ is."""
    subject = f"S{person:03}"
    number = f"{len(list(root.glob(f'cohn-kanade-images/{subject}/*'))) + 1:03}"
    pictures, labels = (root / part / subject / number for part in ("cohn-kanade-images", "Emotion"))
    pictures.mkdir(parents=True)
    labels.mkdir(parents=True)
    for index, frame in enumerate(frames, 1):
        cv2.imwrite(str(pictures / f"{subject}_{number}_{index:08}.png"), cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY))
    (labels / f"{subject}_{number}_{len(frames):08}_emotion.txt").write_text(f"   {CODES[emotion]:.7e}\n")
    return pictures


def london_picture(data, look, person):
    picture = cv2.imread(str(data / "london" / look / f"{person:03}.jpg"))
    return cv2.cvtColor(picture[110:600, 100:580], cv2.COLOR_BGR2RGB)
