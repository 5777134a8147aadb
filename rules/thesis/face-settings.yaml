# A condition that fails takes away the share of the face's say that its weight gives.
reliability:
  face:
    - raw_face_width: {from: 24, to: 64}
    - raw_head_yaw: {from: -70, to: -30, fade_from: 30, fade_to: 70}
    - raw_head_pitch: {from: -60, to: -25, fade_from: 30, fade_to: 60}
    - speaking: {is: absent, weight: 0.6}
    # Shut eyes are a blink, unless disgust squeezes them.
    - any: {eyes shut: absent, nose wrinkled: {from: 0.3, to: 0.6}, weight: 0.8}

settings:
  # A frame counts toward a verdict by (peak_floor + its expression strength) to a power. A sequence of pictures is
  # judged at its very peak; in a video, a lasting expression outweighs a stronger twitch.
  peak_power: 3
  sequence_peak_power: 6
  peak_floor: 0.5
  # A sequence of more pictures than this is read as the frames of a video, with its blinks and speech.
  longest_posed_sequence: 90
  # A mouth is speaking while its opening wavers by this much, in % of eye distance, over this long.
  speaking_motion: 1
  speaking_window_s: 0.8
