# A condition that fails takes away the share of the face's say that its weight gives. Speech takes none: the rules for
# talkers and the face network each allow for it.
reliability:
  face:
    - raw_face_width: {from: 16, to: 36}
    - raw_head_yaw: {from: -75, to: -40, fade_from: 40, fade_to: 75}
    - raw_head_pitch: {from: -60, to: -25, fade_from: 30, fade_to: 60}
    # Shut eyes are a blink, unless disgust squeezes them.
    - any: {eyes shut: absent, nose wrinkled: {from: 0.3, to: 0.6}, weight: 0.8}
    # Half a face at rest is little evidence of a neutral state, and a hidden mouth may be talking.
    - lower_covered: {from: 1, to: 0, weight: 0.75}
    - upper_covered: {from: 1, to: 0, weight: 0.3}
