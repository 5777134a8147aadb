# The FACS action units. Each is the sum of its conditions, from 0 to 1. It is present from `present_from`, which the
# tables give as intensity 1; a sum of 1 is intensity 5. A ramp counts from the person's neutral face, in % of the
# distance between the eyes (skin lines in dB). A negative weight marks what mimics the unit or rules it out.
# scripts/build_facs_units.py fits the weights and thresholds; docs/methods/facs.md says on what.

units:

- id: AU1
  name: inner brow raiser
  region: brows
  present_from: 0.18
  held_s: 0.2
  when:
    inner_brow_height: {from: 0, to: 16, weight: 0.63}
    brow_slant: {from: 0, to: 7, weight: 0.47}
    head turned: -0.17
    head lowered: -0.06
    head raised: -0.03

- id: AU2
  name: outer brow raiser
  region: brows
  present_from: 0.23
  held_s: 0.2
  when:
    outer_brow_height: {from: 0, to: 14, weight: 0.4}
    mid_brow_height: {from: 0, to: 18, weight: 0.61}
    lids shut: -0.23
    head turned: -0.23
    head lowered: -0.12
    head raised: -0.1

- id: AU4
  name: brow lowerer
  region: brows
  present_from: 0.21
  held_s: 0.2
  when:
  - mid_brow_height: {from: 0, to: -12, weight: 0.43}
  - brow_gap: {from: 0, to: -6, weight: 0.3}
  - brow_furrows: {from: 0, to: 7, weight: 0.47}
  - brow_slant: {from: 0, to: 7, weight: 0.47}
  - outer_brow_height: {from: 0, to: 8, weight: -0.17}
  - brow_furrows: {from: 0, to: -3, weight: -0.27}
  - cheek_height: {from: 2, to: 9, weight: -0.34}
  - lids shut: -0.11
  - head turned: -0.13
  - head lowered: -0.01
  - head raised: -0.09

- id: AU5
  name: upper lid raiser
  region: eyes
  present_from: 0.33
  held_s: 0.2
  when:
    eye_opening: {from: 0, to: 9, weight: 0.29}
    upper_lid_height: {from: 0, to: 6, weight: 0.23}
    lower_lid_height: {from: 0, to: -4, weight: 0.62}
    head turned: -0.15
    head lowered: -0.05
    head raised: -0.16

- id: AU6
  name: cheek raiser
  region: cheeks
  present_from: 0.4
  held_s: 0.4
  when:
    cheek_height: {from: 0, to: 9, weight: 0.8}
    lower_lid_height: {from: 0, to: 4, weight: 0.4}
    brow_furrows: {from: 1, to: 7, weight: -0.28}
    lids shut: -0.5
    head turned: -0.01
    head lowered: -0.24
    head raised: -0.01

- id: AU7
  name: lid tightener
  region: eyes
  present_from: 0.4
  held_s: 0.4
  when:
    lower_lid_height: {from: 0, to: 5, weight: 0.84}
    eye_opening: {from: 0, to: -10, weight: 0.42}
    cheek_height: {from: 3, to: 8, weight: -0.34}
    lids shut: -0.68
    head turned: -0.02
    head lowered: -0.27
    head raised: -0.01

- id: AU9
  name: nose wrinkler
  region: nose
  present_from: 0.37
  held_s: 0.4
  when:
    nose_wrinkles: {from: 0, to: 9, weight: 0.5}
    nose_length: {from: 0, to: -10, weight: 0.3}
    inner_brow_height: {from: 0, to: -12, weight: 0.44}
    upper_lip_height: {from: 0, to: 8, weight: 0.19}
    nose_width: {from: 0, to: 12, weight: -0.33}
    lids shut: -0.07
    head turned: -0.04
    head lowered: -0.07
    head raised: -0.22

- id: AU10
  name: upper lip raiser
  region: mouth
  present_from: 0.26
  held_s: 0.4
  held_speaking_s: 0.5
  when:
    upper_lip_height: {from: 0, to: 10, weight: 0.72}
    nose_length: {from: 0, to: -10, weight: 0.68}
    lip_curve: {from: 0, to: 15, weight: -1.15}
    lids shut: -1
    head turned: -0.18
    head lowered: -0.78
    head raised: -0.39

- id: AU12
  name: lip corner puller
  region: mouth
  present_from: 0.26
  held_s: 0.2
  held_speaking_s: 0.5
  when:
    lip_curve: {from: 0, to: 20, weight: 0.52}
    lip_corner_height: {from: 0, to: 22, weight: 0.34}
    mouth_width: {from: 0, to: 45, weight: 0.32}
    head turned: -0.15
    head lowered: -0.13
    head raised: -0.27

- id: AU14
  name: dimpler
  region: mouth
  present_from: 0.4
  held_s: 0.2
  held_speaking_s: 0.5
  when:
  - mouth_width: {from: 0, to: 14, weight: 0.75}
  - upper_lip_thickness: {from: 0, to: -6, weight: 0.26}
  - any:
      of:
      - lip_corner_tilt: {from: 1.5, to: 7}
      - lip_corner_tilt: {from: -1.5, to: -7}
      weight: 0.38
  - lip_corner_height: {from: 0, to: 8, weight: 0.09}
  - mouth_opening: {from: 2, to: 12, weight: -0.58}
  - mouth_width: {from: 15, to: 30, weight: -0.79}
  - head turned: -0.18
  - head lowered: -0.17
  - head raised: -0.17

- id: AU15
  name: lip corner depressor
  region: mouth
  present_from: 0.4
  held_s: 0.2
  held_speaking_s: 0.5
  when:
  - lip_curve: {from: 0, to: -8, weight: 0.21}
  - lip_corner_height: {from: 0, to: -10, weight: 0.4}
  - lower_lip_height: {from: 0, to: 14, weight: 0.21}
  - nose_length: {from: 0, to: 7, weight: 0.41}
  - smile_lines: {from: 0, to: 6, weight: 0.34}
  - mouth_width: {from: 0, to: 10, weight: 0.18}
  - mouth_opening: {from: 3, to: 25, weight: -0.78}
  - lip_corner_height: {from: 2, to: 10, weight: -0.32}
  - head turned: -0.53
  - head lowered: -0.43
  - head raised: -0.01

- id: AU17
  name: chin raiser
  region: mouth
  present_from: 0.4
  held_s: 0.2
  held_speaking_s: 0.5
  when:
    lower_lip_height: {from: 0, to: 16, weight: 0.39}
    lip_curve: {from: 0, to: -8, weight: 0.34}
    upper_lip_height: {from: 0, to: 8, weight: 0.39}
    upper_lip_thickness: {from: 0, to: -6, weight: 0.37}
    jaw_drop: {from: 0, to: 8, weight: 0.33}
    mouth_opening: {from: 3, to: 15, weight: -0.69}
    mouth_width: {from: 6, to: 25, weight: -0.35}
    head turned: -0.36
    head lowered: -0.51
    head raised: -0.19

- id: AU20
  name: lip stretcher
  region: mouth
  present_from: 0.33
  held_s: 0.2
  held_speaking_s: 0.5
  when:
  - mouth_width: {from: 0, to: 32, weight: 0.88}
  - lip_corner_height: {from: 0, to: -10, weight: 0.18}
  - lower_lip_height: {from: 0, to: -16, weight: 0.33}
  - lip_corner_height: {from: 0, to: 12, weight: -0.49}
  - lip_curve: {from: 0, to: 12, weight: -0.44}
  - jaw_drop: {from: 5, to: 25, weight: -0.45}
  - mouth_width: {from: 0, to: -8, weight: -0.31}
  - head turned: -0.14
  - head lowered: -0.11
  - head raised: -0.02

- id: AU23
  name: lip tightener
  region: mouth
  present_from: 0.35
  held_s: 0.2
  held_speaking_s: 0.5
  when:
  - upper_lip_thickness: {from: 0, to: -6, weight: 0.46}
  - mouth_width: {from: 0, to: -14, weight: 0.39}
  - upper_lip_height: {from: 0, to: -7, weight: 0.38}
  - lower_lip_height: {from: 0, to: 14, weight: 0.36}
  - mouth_opening: {from: 3, to: 18, weight: -0.44}
  - mouth_width: {from: 5, to: 25, weight: -0.46}
  - head turned: -0.05
  - head lowered: -0.16
  - head raised: -0.22

- id: AU24
  name: lip presser
  region: mouth
  present_from: 0.3
  held_s: 0.2
  held_speaking_s: 0.5
  when:
    upper_lip_thickness: {from: 0, to: -6, weight: 0.57}
    lower_lip_thickness: {from: 0, to: -6, weight: 0.06}
    lower_lip_height: {from: 0, to: 16, weight: 0.62}
    mouth_opening: {from: 2, to: 10, weight: -0.66}
    mouth_width: {from: 5, to: 25, weight: -0.24}
    lip_curve: {from: 3, to: 12, weight: -0.34}
    head turned: -0.13
    head lowered: -0.24
    head raised: -0.17

- id: AU25
  name: lips part
  region: mouth
  present_from: 0.04
  when:
    mouth_opening: {from: 1, to: 55, weight: 0.68}
    teeth: {from: 0.5, to: 20, weight: 0.54}

- id: AU26
  name: dropped jaw
  region: mouth
  present_from: 0.4
  when:
  - jaw_drop: {from: 0, to: 15, weight: 0.3}
  - mouth_opening: {from: 3, to: 28, weight: 0.42}
  - mouth_opening: {from: 32, to: 55, weight: -1.21}
  - mouth_width: {from: 0, to: 30, weight: -0.21}
  - head turned: -0.2
  - head lowered: -0.14
  - head raised: -0.05

- id: AU27
  name: mouth stretch
  region: mouth
  present_from: 0.24
  held_s: 0.2
  held_speaking_s: 0.5
  when:
    mouth_opening: {from: 15, to: 70, weight: 0.41}
    jaw_drop: {from: 5, to: 35, weight: 0.35}
    lip_corner_height: {from: -3, to: -25, weight: 0.35}
    mouth_width: {from: 0, to: 25, weight: -0.18}
