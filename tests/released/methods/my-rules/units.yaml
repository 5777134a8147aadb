# yaml-language-server: $schema=rules.schema.json
# Units: named combinations of cues, from 0 to 1. Face ramps count from the person's neutral face.
remove: '*'
units:

- id: happy voice
  region: voice
  combine: mean
  when:
    pitch_peak: highest
    loudness: highest
    speech_rate: lowest
    pitch_skew: right skewed

- id: happy face
  region: mouth
  expressive: false
  combine: mean
  when:
    mouth open: 1
    teeth visible: 1

- id: surprised voice
  region: voice
  combine: mean
  when:
    pitch_range: widest
    pitch_peak: high
    pitch_skew: right skewed

- id: surprised face
  region: mouth
  expressive: false
  combine: mean
  when:
    eyes widened: 1
    mouth narrowed: 1
    jaw dropped: 1

- id: angry voice
  region: voice
  combine: mean
  when:
    pitch_peak: highest
    pitch_level: highest
    speech_rate: highest
    loudness: highest
    pitch_skew: slightly left skewed

- id: angry face
  region: mouth
  note: The table says only "gaze" and "lip thickness". They are read as a steady gaze and thinned lips.
  expressive: false
  combine: mean
  when:
    gaze steady: 1
    brows drawn together: 1
    lips pressed: 1
    lips thinned: 1

- id: fearful voice
  region: voice
  combine: mean
  when:
    loudness: lowest
    pitch_skew: slightly left skewed

- id: fearful face
  region: brows
  expressive: false
  combine: mean
  when:
    inner brows raised: 1
    brows drawn together: 1
    mouth stretched: 1

- id: sad voice
  region: voice
  when:
    pitch_ending: lowest

- id: sad face
  region: mouth
  expressive: false
  combine: mean
  when:
    lower lids tensed: 1
    inner brows raised: 1
    lip corners lowered: 1

- id: disgusted voice
  region: voice
  combine: mean
  when:
    pitch_level: lowest
    pitch_slope: falling sharply

- id: SU0
  name: face at rest
  facs: AU0
  expressive: false
  when:
    not:
      face moved: 1

- id: SU1
  name: inner brows at rest
  region: brows
  facs: no AU1 or AU4
  expressive: false
  when:
    not:
      inner brows moved: 1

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
    outer_brow_height: {from: -0.3, to: -7}

- id: SU4
  name: inner brows raised
  region: brows
  facs: AU1
  held_s: 0.2
  when:
    inner_brow_height: {from: 0.3, to: 13}

- id: SU5
  name: outer brows raised
  region: brows
  facs: AU2
  held_s: 0.4
  when:
    outer_brow_height: {from: 0.3, to: 11}

- id: SU6
  name: brows slanted up inward
  region: brows
  facs: AU1 with AU4
  held_s: 0.2
  when:
    brow_slant: {from: 0, to: 7}

- id: SU7
  name: cheeks raised
  region: cheeks
  facs: AU6
  held_s: 0.4
  when:
    cheek_height: {from: 0.2, to: 7}

- id: SU8
  name: upper lids drooping
  region: eyes
  facs: AU43
  expressive: false
  held_s: 0.4
  when:
    upper_lid_height: {from: -0.3, to: -5}

- id: SU9
  name: eyes squeezed
  region: eyes
  facs: AU6 with AU7
  expressive: false
  held_s: 0.4
  when:
    eye_opening: {from: -0.3, to: -9}

- id: SU10
  name: lower lids tensed
  region: eyes
  facs: AU7
  held_s: 0.4
  when:
    lower_lid_height: {from: 0, to: 4.2}

- id: SU11
  name: eyes widened
  region: eyes
  facs: AU5
  held_s: 0.2
  when:
    eye_opening: {from: 0.2, to: 6}

- id: SU12
  name: nose wrinkled
  region: nose
  facs: AU9
  held_s: 0.4
  when:
    nose_length: {from: 0, to: -9, weight: 0.8}
    nose_wrinkles: {from: 0.7, to: 7, weight: 0.45}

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
    cheek_height: {from: 0, to: -4}

- id: SU15
  name: brows drawn together
  region: brows
  facs: AU4
  held_s: 0.2
  when:
    brow_gap: {from: -0.2, to: -4.5}

- id: SU16
  name: mouth open
  region: mouth
  facs: AU25
  expressive: false
  held_s: 0.2
  held_speaking_s: 0.5
  when:
    mouth_opening: {from: 1, to: 40}

- id: SU17
  name: upper lip not raised
  region: mouth
  facs: no AU10
  expressive: false
  when:
    not:
      upper lip raised: 1

- id: SU18
  name: mouth stretched
  region: mouth
  facs: AU20
  held_s: 0.2
  held_speaking_s: 0.5
  when:
    mouth_width: {from: 0, to: 36}

- id: SU19
  name: lower lip pushed up
  region: mouth
  facs: AU17
  held_s: 0.2
  held_speaking_s: 0.5
  when:
    lower_lip_height: {from: 0, to: 14}

- id: SU20
  name: lip corners raised
  region: mouth
  facs: AU12
  held_s: 0.2
  held_speaking_s: 0.5
  combine: mean
  when:
    lip_curve: {from: 0.5, to: 15}
    lip_corner_height: {from: 0.5, to: 16}

- id: SU21
  name: jaw dropped
  region: mouth
  facs: AU26
  held_s: 0.2
  held_speaking_s: 0.5
  when:
    jaw_drop: {from: 2, to: 28}

- id: SU22
  name: lip corners lowered
  region: mouth
  facs: AU15
  held_s: 0.2
  held_speaking_s: 0.5
  when:
    lip_curve: {from: 0, to: -7}

- id: SU23
  name: upper lip raised
  region: mouth
  facs: AU10
  held_s: 0.2
  held_speaking_s: 0.5
  when:
    upper_lip_height: {from: 0.3, to: 8}

- id: SU24
  name: mouth narrowed
  region: mouth
  facs: AU18
  held_s: 0.2
  held_speaking_s: 0.5
  when:
    mouth_width: {from: 0, to: -15}

- id: SU25
  name: teeth visible
  region: mouth
  facs: AU25
  expressive: false
  held_s: 0.2
  held_speaking_s: 0.5
  when:
    teeth: {from: 1, to: 16}

- id: SU26
  name: lips thinned
  region: mouth
  facs: AU23
  held_s: 0.2
  held_speaking_s: 0.5
  combine: mean
  when:
    upper_lip_thickness: {from: 0, to: -6}
    lower_lip_thickness: {from: 0, to: -6}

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

- id: SU28
  name: head level or up
  region: head
  facs: AU53
  expressive: false
  when:
    not:
      head down: 1

- id: SU29
  name: head down
  region: head
  facs: AU54
  expressive: false
  held_s: 0.4
  when:
    head_pitch: {from: 2, to: 10}

- id: SU30
  name: head drawn back
  region: head
  facs: AU58
  expressive: false
  held_s: 0.4
  when:
    head_nearness: {from: -2, to: -10}

- id: SU31
  name: head turned aside
  region: head
  facs: AU51 or AU52
  expressive: false
  held_s: 0.4
  when:
    any:
    - head_yaw: {from: 6, to: 20}
    - head_yaw: {from: -6, to: -20}

- id: SU32
  name: head thrust forward
  region: head
  facs: AU57
  expressive: false
  held_s: 0.4
  when:
    head_nearness: {from: 2, to: 10}

- id: moved
  name: face moved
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
  expressive: false
  held_s: 0.4
  when:
    not:
      gaze averted: 1

- id: frown
  name: inner brows lowered
  region: brows
  facs: AU4
  held_s: 0.2
  when:
    inner_brow_height: {from: -0.3, to: -12}

- id: scowl
  name: brows slanted down inward
  region: brows
  facs: AU4 with AU9
  held_s: 0.2
  when:
    brow_slant: {from: 0, to: -5}

- id: furrow
  name: brow furrowed
  region: brows
  facs: AU4
  held_s: 0.2
  when:
    brow_furrows: {from: 0.5, to: 6}

- id: slack
  name: lower lids lowered
  region: eyes
  facs: AU5
  held_s: 0.2
  when:
    lower_lid_height: {from: 0, to: -3.5}

- id: scrunch
  name: face scrunched
  region: cheeks
  facs: AU9 with AU6
  held_s: 0.4
  when:
    face_height: {from: 0, to: -20}

- id: folds
  name: folds beside the mouth deepened
  region: cheeks
  facs: AU10 or AU12
  held_s: 0.2
  held_speaking_s: 0.5
  when:
    smile_lines: {from: 0.5, to: 6}

- id: flare
  name: nose widened
  region: nose
  facs: AU12 or AU38
  held_s: 0.2
  held_speaking_s: 0.5
  when:
    nose_width: {from: 0, to: 12}

- id: pinch
  name: nose narrowed
  region: nose
  facs: AU39
  held_s: 0.2
  held_speaking_s: 0.5
  when:
    nose_width: {from: 0, to: -5}

- id: long-nose
  name: nose drawn down
  region: nose
  facs: AU15
  held_s: 0.2
  when:
    nose_length: {from: 0, to: 7}

- id: pout
  name: lips pushed out
  region: mouth
  facs: AU22
  held_s: 0.2
  held_speaking_s: 0.5
  combine: mean
  when:
    upper_lip_thickness: {from: 0, to: 4}
    lower_lip_thickness: {from: 0, to: 4}

- id: gape
  name: mouth held open
  region: mouth
  facs: AU26 or AU27
  expressive: false
  when:
    all:
      mouth open: present
      speaking: absent

- id: lip-down
  name: lower lip held down
  region: mouth
  facs: AU16
  expressive: false
  held_s: 0.2
  when:
    all:
      lower_lip_height: {from: -1, to: -22}
      speaking: absent

- id: corners-down
  name: lip corners held down
  region: mouth
  facs: AU20 or AU27
  expressive: false
  held_s: 0.2
  when:
    all:
      lip_corner_height: {from: -0.5, to: -18}
      speaking: absent
