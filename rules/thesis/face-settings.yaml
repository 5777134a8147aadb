reliability:
  face:
    - raw_face_width: {from: 24, to: 64}
    - raw_head_yaw: {from: -70, to: -30, fade_from: 30, fade_to: 70}
    - raw_head_pitch: {from: -60, to: -25, fade_from: 30, fade_to: 60}
    - speaking: {is: absent, weight: 0.3}

settings:
  # A frame counts toward a verdict by (peak_floor + its expression strength) to this power.
  peak_power: 3
  peak_floor: 0.5
  # A mouth is speaking while its opening wavers by this much, in % of eye distance, over this long.
  speaking_motion: 1
  speaking_window_s: 0.8
