# The thesis's units with longer ramps, which keep apart a slight movement and a strong one, and some more units.
# A unit keeps the name, region and timing that it has in the thesis's set.

units:
  - {id: SU3, when: {outer_brow_height: {from: -0.3, to: -7}}}
  - {id: SU4, when: {inner_brow_height: {from: 0.3, to: 13}}}
  - {id: SU5, when: {outer_brow_height: {from: 0.3, to: 11}}}
  - {id: SU6, when: {brow_slant: {from: 0, to: 7}}}
  - {id: SU7, when: {cheek_height: {from: 0.2, to: 7}}}
  - {id: SU8, when: {upper_lid_height: {from: -0.3, to: -5}}}
  - {id: SU9, when: {eye_opening: {from: -0.3, to: -9}}}
  - {id: SU10, when: {lower_lid_height: {from: 0, to: 4.2}}}
  - {id: SU11, when: {eye_opening: {from: 0.2, to: 6}}}
  - id: SU12
    when:
      nose_length: {from: 0, to: -9, weight: 0.8}
      nose_wrinkles: {from: 0.7, to: 7, weight: 0.45}
  - {id: SU14, when: {cheek_height: {from: 0, to: -4}}}
  - {id: SU15, when: {brow_gap: {from: -0.2, to: -4.5}}}
  - {id: SU16, when: {mouth_opening: {from: 1, to: 40}}}
  - {id: SU18, when: {mouth_width: {from: 0, to: 36}}}
  - {id: SU19, when: {lower_lip_height: {from: 0, to: 14}}}
  - id: SU20
    when:
      lip_curve: {from: 0.5, to: 15}
      lip_corner_height: {from: 0.5, to: 16}
  - {id: SU21, when: {jaw_drop: {from: 2, to: 28}}}
  - {id: SU22, when: {lip_curve: {from: 0, to: -7}}}
  - {id: SU23, when: {upper_lip_height: {from: 0.3, to: 8}}}
  - {id: SU24, when: {mouth_width: {from: 0, to: -15}}}
  - {id: SU25, when: {teeth: {from: 1, to: 16}}}
  - id: SU26
    when:
      upper_lip_thickness: {from: 0, to: -6}
      lower_lip_thickness: {from: 0, to: -6}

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

  - id: glare
    name: eyes glaring
    region: eyes
    facs: AU5 without AU2 or AU26
    note: With raised brows or a dropped jaw, wide eyes are surprise.
    expressive: false
    when:
      all:
        eyes widened: {from: 0.15, to: 0.9}
        outer brows raised: {from: 0.6, to: 0}
        jaw dropped: {from: 0.4, to: 0.1}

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

  - id: sideways
    name: lips stretched sideways
    region: mouth
    facs: AU20
    note: A smile widens the mouth too, but lifts its corners.
    held_s: 0.2
    held_speaking_s: 0.5
    when:
      all:
        mouth_width: {from: 1, to: 20}
        lip_corner_height: {from: 8, to: -2}

  # Speech makes these all the time, so they count only in a mouth that is still.

  - id: gape
    name: mouth held open
    region: mouth
    facs: AU26 or AU27
    expressive: false
    when:
      all: {mouth open: present, speaking: absent}

  - id: lip-down
    name: lower lip held down
    region: mouth
    facs: AU16
    expressive: false
    held_s: 0.2
    when:
      all: {lower_lip_height: {from: -1, to: -22}, speaking: absent}

  - id: corners-down
    name: lip corners held down
    region: mouth
    facs: AU20 or AU27
    expressive: false
    held_s: 0.2
    when:
      all: {lip_corner_height: {from: -0.5, to: -18}, speaking: absent}

  - id: snarl
    name: teeth bared
    region: mouth
    facs: AU10 with AU16 and AU25
    expressive: false
    held_s: 0.2
    when:
      all:
        teeth: {from: 2, to: 16}
        lip_curve: {from: 7, to: 1}
        speaking: absent
