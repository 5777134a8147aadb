# The thesis's 32 action units. They are not FACS numbers, and the chapter that defines them is not available: each
# meaning is reconstructed from the unit's region and the emotions that share it.
#
# A ramp counts from the person's neutral face. It is 0 at `from` and 1 at `to`, in % of the distance between the eyes
# (angles in degrees, skin lines in dB). The ramps were chosen on simulated faces, for Table 4-2.
# A movement shorter than `held_s` is ignored, which removes blinks; `held_speaking_s` removes syllables.
# A unit that blinks or speech also make is not `expressive`: it has no say in which frames are a recording's peak.

units:
  - id: SU0
    name: face at rest
    region: other
    facs: AU0
    expressive: false
    when:
      not: face moved

  # The upper face

  - id: SU1
    name: inner brows at rest
    region: brows
    facs: no AU1 or AU4
    expressive: false
    when:
      not: inner brows moved

  - id: SU2
    name: inner brows moved
    region: brows
    facs: AU1 or AU4
    held_s: 0.2
    when:
      any:
        - inner_brow_height: {from: 0.7, to: 2.7}
        - inner_brow_height: {from: -0.7, to: -2.7}

  - id: SU3
    name: outer brows lowered
    region: brows
    facs: AU4
    held_s: 0.2
    when:
      outer_brow_height: {from: -2, to: -7}

  - id: SU4
    name: inner brows raised
    region: brows
    facs: AU1
    held_s: 0.2
    when:
      inner_brow_height: {from: 0.6, to: 3.6}

  - id: SU5
    name: outer brows raised
    region: brows
    facs: AU2
    held_s: 0.4
    when:
      outer_brow_height: {from: 3, to: 8}

  - id: SU6
    name: brows slanted up inward
    region: brows
    facs: AU1 with AU4
    held_s: 0.2
    when:
      brow_slant: {from: 0.4, to: 1.7}

  - id: SU7
    name: cheeks raised
    region: cheeks
    facs: AU6
    held_s: 0.4
    when:
      cheek_height: {from: 2, to: 3.5}

  - id: SU8
    name: upper lids drooping
    region: eyes
    facs: AU43
    held_s: 0.4
    expressive: false
    when:
      upper_lid_height: {from: -1.5, to: -4.5}

  - id: SU9
    name: eyes squeezed
    region: eyes
    facs: AU6 with AU7
    held_s: 0.4
    expressive: false
    when:
      all:
        eye_opening: {from: -1, to: -4}
        lower_lid_height: {from: 0.4, to: 1.6}

  - id: SU10
    name: lower lids tensed
    region: eyes
    facs: AU7
    held_s: 0.4
    when:
      lower_lid_height: {from: 0.3, to: 1}

  - id: SU11
    name: eyes widened
    region: eyes
    facs: AU5
    held_s: 0.2
    when:
      eye_opening: {from: 2.5, to: 6.5}

  - id: SU12
    name: nose wrinkled
    region: nose
    facs: AU9
    held_s: 0.4
    when:
      nose_length: {from: -0.7, to: -4.7}
      nose_wrinkles: {from: 1, to: 4, weight: 0.6}

  - id: SU13
    name: brows not lowered
    region: brows
    facs: no AU4
    expressive: false
    when:
      not:
        mid_brow_height: {from: -0.7, to: -3.7}

  - id: SU14
    name: cheeks lowered
    region: cheeks
    facs: AU15
    held_s: 0.2
    when:
      cheek_height: {from: -0.4, to: -1.5}

  - id: SU15
    name: brows drawn together
    region: brows
    facs: AU4
    held_s: 0.2
    when:
      any:
        brow_gap: {from: -0.4, to: -1.5}
        brow_furrows: {from: 0.8, to: 3}

  # The lower face

  - id: SU16
    name: mouth open
    region: mouth
    facs: AU25
    held_s: 0.2
    held_speaking_s: 0.5
    expressive: false
    when:
      mouth_opening: {from: 6, to: 30}

  - id: SU17
    name: upper lip not raised
    region: mouth
    facs: no AU10
    expressive: false
    when:
      not: upper lip raised

  - id: SU18
    name: mouth stretched
    region: mouth
    facs: AU20
    held_s: 0.2
    held_speaking_s: 0.5
    when:
      mouth_width: {from: 6, to: 12}

  - id: SU19
    name: lower lip pushed up
    region: mouth
    facs: AU17
    held_s: 0.2
    held_speaking_s: 0.5
    when:
      lower_lip_height: {from: 1, to: 4}

  - id: SU20
    name: lip corners raised
    region: mouth
    facs: AU12
    held_s: 0.2
    held_speaking_s: 0.5
    combine: mean
    when:
      lip_curve: {from: 2.5, to: 9}
      lip_corner_height: {from: 2.5, to: 9}

  - id: SU21
    name: jaw dropped
    region: mouth
    facs: AU26
    held_s: 0.2
    held_speaking_s: 0.5
    when:
      jaw_drop: {from: 7, to: 12}

  - id: SU22
    name: lip corners lowered
    region: mouth
    facs: AU15
    held_s: 0.2
    held_speaking_s: 0.5
    when:
      lip_curve: {from: -0.7, to: -2.5}

  - id: SU23
    name: upper lip raised
    region: mouth
    facs: AU10
    held_s: 0.2
    held_speaking_s: 0.5
    when:
      upper_lip_height: {from: 0.7, to: 2.7, weight: 0.6}
      nose_length: {from: -0.7, to: -2.7, weight: 0.6}

  - id: SU24
    name: mouth narrowed
    region: mouth
    facs: AU18
    held_s: 0.2
    held_speaking_s: 0.5
    when:
      mouth_width: {from: -2, to: -6}

  - id: SU25
    name: teeth visible
    region: mouth
    facs: AU25
    held_s: 0.2
    held_speaking_s: 0.5
    expressive: false
    when:
      teeth: {from: 1, to: 6}

  - id: SU26
    name: lips thinned
    region: mouth
    facs: AU23
    held_s: 0.2
    held_speaking_s: 0.5
    combine: mean
    when:
      upper_lip_thickness: {from: -0.5, to: -4.5}
      lower_lip_thickness: {from: -0.5, to: -4.5}

  - id: SU27
    name: lips pressed
    region: mouth
    facs: AU24
    held_s: 0.2
    held_speaking_s: 0.5
    when:
      all:
        raw_mouth_opening: {from: 6, to: 2}
        upper_lip_thickness: {from: -0.3, to: -2.1}
        lip_curve: {from: 5, to: 2}

  # The head

  - id: SU28
    name: head level or up
    region: head
    facs: AU53
    expressive: false
    when:
      not: head down

  - id: SU29
    name: head down
    region: head
    facs: AU54
    held_s: 0.4
    expressive: false
    when:
      head_pitch: {from: 2, to: 10}

  - id: SU30
    name: head drawn back
    region: head
    facs: AU58
    held_s: 0.4
    expressive: false
    when:
      head_nearness: {from: -2, to: -10}

  - id: SU31
    name: head turned aside
    region: head
    facs: AU51 or AU52
    held_s: 0.4
    expressive: false
    when:
      any:
        - head_yaw: {from: 6, to: 20}
        - head_yaw: {from: -6, to: -20}

  - id: SU32
    name: head thrust forward
    region: head
    facs: AU57
    held_s: 0.4
    expressive: false
    when:
      head_nearness: {from: 2, to: 10}

  # Units that the thesis uses without numbering them

  - id: moved
    name: face moved
    region: other
    note: Small moves of the lids, the jaw and the head are left out, because a face at rest makes them too.
    expressive: false
    held_s: 0.4
    held_speaking_s: 0.5
    when:
      - inner_brow_height: {from: 1.5, to: 6}
      - inner_brow_height: {from: -1.5, to: -5}
      - brow_slant: {from: 1, to: 4}
      - brow_furrows: {from: 1, to: 5}
      - nose_wrinkles: {from: 1, to: 5}
      - lip_curve: {from: 1.5, to: 6}
      - lip_curve: {from: -1.5, to: -5}
      - lip_corner_height: {from: 3, to: 9}
      - mouth_width: {from: 6, to: 16}
      - mouth_opening: {from: 25, to: 45}
      - lower_lip_height: {from: 3, to: 10}

  - id: blink
    name: eyes shut
    region: eyes
    facs: AU45
    expressive: false
    when:
      all:
        eye_opening: {from: -3, to: -6}
        raw_eye_opening: {from: 9, to: 6}

  - id: averted
    name: gaze averted
    region: eyes
    facs: AU61 to AU64
    expressive: false
    when:
      any:
        - gaze_yaw: {from: 4, to: 12}
        - gaze_yaw: {from: -4, to: -12}
        - gaze_pitch: {from: 4, to: 12}
        - gaze_pitch: {from: -4, to: -12}

  - id: steady
    name: gaze steady
    region: eyes
    facs: AU69
    held_s: 0.4
    expressive: false
    when:
      not: gaze averted
