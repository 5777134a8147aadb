# What the units in units.yaml allow for, and the blink. Outside the head angles under `reliability`, every unit is
# left empty. The thesis's units, with which every set starts, are not needed here.

remove: "*"
reliability:
  face:
    - raw_head_yaw: {from: -60, to: -55, fade_from: 55, fade_to: 60}
    - raw_head_pitch: {from: -50, to: -45, fade_from: 45, fade_to: 50}

units:
  - id: turned
    name: head turned
    when:
      any:
        - head_yaw: {from: 5, to: 45}
        - head_yaw: {from: -5, to: -45}

  - id: lowered
    name: head lowered
    when:
      head_pitch: {from: 3, to: 25}

  - id: raised
    name: head raised
    when:
      head_pitch: {from: -5, to: -25}

  - id: shut
    name: lids shut
    note: The mesh lifts the cheeks and the outer brows when the eyes close. A squint leaves the upper lids higher.
    when:
      upper_lid_height: {from: -4, to: -7}

  - id: AU45
    name: blink
    region: eyes
    present_from: 0.25
    when:
      all:
        eye_opening: {from: -3, to: -9}
        raw_eye_opening: {from: 9, to: 3}
