# The FACS action units. Each is the sum of its conditions, from 0 to 1. It is present from `present_from`, which the
# tables give as intensity 1; a sum of 1 is intensity 5. A ramp counts from the person's neutral face, in % of the
# distance between the eyes (skin lines in dB). A negative weight marks what mimics the unit or rules it out.
# scripts/build_facs_units.py fits the weights and thresholds; docs/methods/facs.md says on what.

units:

- id: AU1
  name: inner brow raiser
  region: brows
  present_from: 0.17
  held_s: 0.2
  when:
    inner_brow_height: {from: 0, to: 16, weight: 0.6}
    brow_slant: {from: 0, to: 7, weight: 0.46}
    head turned: -0.18
    head lowered: -0.06
    head raised: -0.03

- id: AU2
  name: outer brow raiser
  region: brows
  present_from: 0.23
  held_s: 0.2
  when:
    outer_brow_height: {from: 0, to: 14, weight: 0.38}
    mid_brow_height: {from: 0, to: 18, weight: 0.62}
    lids shut: -0.23
    head turned: -0.21
    head lowered: -0.11
    head raised: -0.1

- id: AU4
  name: brow lowerer
  region: brows
  present_from: 0.21
  held_s: 0.2
  when:
  - mid_brow_height: {from: 0, to: -12, weight: 0.42}
  - brow_gap: {from: 0, to: -6, weight: 0.31}
  - brow_furrows: {from: 0, to: 7, weight: 0.47}
  - brow_slant: {from: 0, to: 7, weight: 0.45}
  - outer_brow_height: {from: 0, to: 8, weight: -0.15}
  - brow_furrows: {from: 0, to: -3, weight: -0.29}
  - cheek_height: {from: 2, to: 9, weight: -0.34}
  - lids shut: -0.11
  - head turned: -0.16
  - head lowered: -0.01
  - head raised: -0.11

- id: AU5
  name: upper lid raiser
  region: eyes
  present_from: 0.33
  held_s: 0.2
  when:
    eye_opening: {from: 0, to: 9, weight: 0.3}
    upper_lid_height: {from: 0, to: 6, weight: 0.19}
    lower_lid_height: {from: 0, to: -4, weight: 0.66}
    head turned: -0.14
    head lowered: -0.02
    head raised: -0.22

- id: AU6
  name: cheek raiser
  region: cheeks
  present_from: 0.4
  held_s: 0.4
  when:
    cheek_height: {from: 0, to: 9, weight: 0.8}
    lower_lid_height: {from: 0, to: 4, weight: 0.41}
    brow_furrows: {from: 1, to: 7, weight: -0.27}
    lids shut: -0.49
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
    eye_opening: {from: 0, to: -10, weight: 0.38}
    cheek_height: {from: 3, to: 8, weight: -0.34}
    lids shut: -0.64
    head turned: -0.01
    head lowered: -0.34
    head raised: -0.01

- id: AU9
  name: nose wrinkler
  region: nose
  present_from: 0.36
  held_s: 0.4
  when:
    nose_wrinkles: {from: 0, to: 9, weight: 0.48}
    nose_length: {from: 0, to: -10, weight: 0.29}
    inner_brow_height: {from: 0, to: -12, weight: 0.43}
    upper_lip_height: {from: 0, to: 8, weight: 0.2}
    nose_width: {from: 0, to: 12, weight: -0.33}
    lids shut: -0.05
    head turned: -0.03
    head lowered: -0.06
    head raised: -0.22

- id: AU10
  name: upper lip raiser
  region: mouth
  present_from: 0.27
  held_s: 0.4
  held_speaking_s: 0.5
  when:
    upper_lip_height: {from: 0, to: 10, weight: 0.69}
    nose_length: {from: 0, to: -10, weight: 0.74}
    lip_curve: {from: 0, to: 15, weight: -1.15}
    lids shut: -1
    head turned: -0.3
    head lowered: -0.97
    head raised: -0.31

- id: AU12
  name: lip corner puller
  region: mouth
  present_from: 0.26
  held_s: 0.2
  held_speaking_s: 0.5
  when:
    lip_curve: {from: 0, to: 20, weight: 0.52}
    lip_corner_height: {from: 0, to: 22, weight: 0.35}
    mouth_width: {from: 0, to: 45, weight: 0.32}
    head turned: -0.13
    head lowered: -0.15
    head raised: -0.27

- id: AU14
  name: dimpler
  region: mouth
  present_from: 0.39
  held_s: 0.2
  held_speaking_s: 0.5
  when:
  - mouth_width: {from: 0, to: 14, weight: 0.72}
  - upper_lip_thickness: {from: 0, to: -6, weight: 0.26}
  - any:
      of:
      - lip_corner_tilt: {from: 1.5, to: 7}
      - lip_corner_tilt: {from: -1.5, to: -7}
      weight: 0.44
  - lip_corner_height: {from: 0, to: 8, weight: 0.1}
  - mouth_opening: {from: 2, to: 12, weight: -0.58}
  - mouth_width: {from: 15, to: 30, weight: -0.8}
  - head turned: -0.22
  - head lowered: -0.37
  - head raised: -0.1

- id: AU15
  name: lip corner depressor
  region: mouth
  present_from: 0.4
  held_s: 0.2
  held_speaking_s: 0.5
  when:
  - lip_curve: {from: 0, to: -8, weight: 0.21}
  - lip_corner_height: {from: 0, to: -10, weight: 0.43}
  - lower_lip_height: {from: 0, to: 14, weight: 0.21}
  - nose_length: {from: 0, to: 7, weight: 0.47}
  - smile_lines: {from: 0, to: 6, weight: 0.37}
  - mouth_width: {from: 0, to: 10, weight: 0.18}
  - mouth_opening: {from: 3, to: 25, weight: -0.81}
  - lip_corner_height: {from: 2, to: 10, weight: -0.31}
  - head turned: -0.58
  - head lowered: -0.37
  - head raised: -0.01

- id: AU17
  name: chin raiser
  region: mouth
  present_from: 0.4
  held_s: 0.2
  held_speaking_s: 0.5
  when:
    lower_lip_height: {from: 0, to: 16, weight: 0.38}
    lip_curve: {from: 0, to: -8, weight: 0.34}
    upper_lip_height: {from: 0, to: 8, weight: 0.39}
    upper_lip_thickness: {from: 0, to: -6, weight: 0.37}
    jaw_drop: {from: 0, to: 8, weight: 0.31}
    mouth_opening: {from: 3, to: 15, weight: -0.69}
    mouth_width: {from: 6, to: 25, weight: -0.37}
    head turned: -0.36
    head lowered: -0.54
    head raised: -0.14

- id: AU20
  name: lip stretcher
  region: mouth
  present_from: 0.35
  held_s: 0.2
  held_speaking_s: 0.5
  when:
  - mouth_width: {from: 0, to: 32, weight: 0.89}
  - lip_corner_height: {from: 0, to: -10, weight: 0.2}
  - lower_lip_height: {from: 0, to: -16, weight: 0.33}
  - lip_corner_height: {from: 0, to: 12, weight: -0.46}
  - lip_curve: {from: 0, to: 12, weight: -0.45}
  - jaw_drop: {from: 5, to: 25, weight: -0.46}
  - mouth_width: {from: 0, to: -8, weight: -0.32}
  - head turned: -0.11
  - head lowered: -0.11
  - head raised: -0.02

- id: AU23
  name: lip tightener
  region: mouth
  present_from: 0.35
  held_s: 0.2
  held_speaking_s: 0.5
  when:
  - upper_lip_thickness: {from: 0, to: -6, weight: 0.43}
  - mouth_width: {from: 0, to: -14, weight: 0.41}
  - upper_lip_height: {from: 0, to: -7, weight: 0.37}
  - lower_lip_height: {from: 0, to: 14, weight: 0.35}
  - mouth_opening: {from: 3, to: 18, weight: -0.4}
  - mouth_width: {from: 5, to: 25, weight: -0.41}
  - head turned: -0.08
  - head lowered: -0.19
  - head raised: -0.17

- id: AU24
  name: lip presser
  region: mouth
  present_from: 0.3
  held_s: 0.2
  held_speaking_s: 0.5
  when:
    upper_lip_thickness: {from: 0, to: -6, weight: 0.55}
    lower_lip_thickness: {from: 0, to: -6, weight: 0.07}
    lower_lip_height: {from: 0, to: 16, weight: 0.62}
    mouth_opening: {from: 2, to: 10, weight: -0.63}
    mouth_width: {from: 5, to: 25, weight: -0.26}
    lip_curve: {from: 3, to: 12, weight: -0.35}
    head turned: -0.15
    head lowered: -0.29
    head raised: -0.12

- id: AU25
  name: lips part
  region: mouth
  present_from: 0.05
  when:
    mouth_opening: {from: 1, to: 55, weight: 0.65}
    teeth: {from: 0.5, to: 20, weight: 0.54}

- id: AU26
  name: dropped jaw
  region: mouth
  present_from: 0.4
  when:
  - jaw_drop: {from: 0, to: 15, weight: 0.24}
  - mouth_opening: {from: 3, to: 28, weight: 0.45}
  - mouth_opening: {from: 32, to: 55, weight: -1.15}
  - mouth_width: {from: 0, to: 30, weight: -0.23}
  - head turned: -0.18
  - head lowered: -0.16
  - head raised: -0.13

- id: AU27
  name: mouth stretch
  region: mouth
  held_s: 0.2
  held_speaking_s: 0.5
  when:
    mouth_opening: {from: 15, to: 70, weight: 0.48}
    jaw_drop: {from: 5, to: 35, weight: 0.35}
    lip_corner_height: {from: -3, to: -25, weight: 0.35}
    mouth_width: {from: 0, to: 25, weight: -0.2}
