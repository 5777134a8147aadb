"""Made-up recordings whose people are given, not found."""

import numpy as np

from semo_av.measuring.measurements import Measurements, Sound
from semo_av.measuring.microphones import Microphone
from semo_av.people.cast import Cast, Member
from semo_av.people.cutting import only
from semo_av.people.speech import OFF_CAMERA


def cast_of(info, frame_time_s, tracks, voice, owner):
    """``owner`` has, for each utterance, an index into ``tracks`` or `OFF_CAMERA`."""
    sound, faces, members = Sound(Microphone(info), voice), dict(enumerate(tracks, 1)), []
    for index in [*range(len(tracks)), OFF_CAMERA]:
        seen = ((index + 1,), tracks[index]) if index != OFF_CAMERA else ((), None)
        if (own := np.equal(owner, index)).any():
            members.append(Member(*seen, (len(members) + 1,), only(sound, own)))
        elif index != OFF_CAMERA:
            members.append(Member(*seen))
    return Cast(Measurements(info, "", frame_time_s, (), (sound,)), tuple(tracks), faces, tuple(members))
