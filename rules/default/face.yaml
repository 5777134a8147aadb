# Face rules. The number after a unit is what it adds to the emotion's log score when it is fully shown.
# scripts/build_face_defaults.py writes this file. It fits the weights on faces simulated from summary statistics of
# CK+ (Lucey et al. 2010) and from the Face Research Lab London Set (DeBruine and Jones 2017, CC BY 4.0).

remove: face-*
rules:

- id: face-anger
  source: fitted weights
  emotion: anger
  base: 0.78
  when:
    brow furrowed: 6.74
    lower lids tensed: 5.69
    mouth narrowed: 2.56
    nose widened: 1.68
    inner brows lowered: 1.57
    cheeks raised: 1.34
    folds beside the mouth deepened: -1.35
    lower lip pulled down: -2.2
    teeth visible: -3.13
    outer brows raised: -3.2
    inner brows raised: -4.42
    mouth stretched: -5.58

- id: face-disgust
  source: fitted weights
  emotion: disgust
  base: -0.49
  when:
    nose wrinkled: 7.56
    lower lids tensed: 6.7
    folds beside the mouth deepened: 5.57
    brow furrowed: 4.77
    upper lids drooping: 2.9
    brows slanted up inward: -3.67
    outer brows raised: -3.78
    inner brows raised: -3.89
    eyes widened: -3.91
    nose drawn down: -5.33
    lips thinned: -5.35
    mouth stretched: -6.28

- id: face-fear
  source: fitted weights
  emotion: fear
  base: -1.56
  when:
    mouth stretched: 10.71
    lower lip pulled down: 7.17
    brows slanted up inward: 6.17
    folds beside the mouth deepened: 5.78
    brow furrowed: 3.24
    inner brows raised: 3.12
    lower lids tensed: -2.26
    nose wrinkled: -2.49
    jaw dropped: -3.15
    mouth narrowed: -5.54
    lower lip pushed up: -5.73
    lip corners raised: -7.45

- id: face-happiness
  source: fitted weights
  emotion: happiness
  base: 0.3
  when:
    folds beside the mouth deepened: 6.39
    cheeks raised: 6.19
    mouth stretched: 4.25
    lip corners raised: 3.18
    teeth visible: 3.07
    mouth open: -1.35
    inner brows moved: -2.28
    brows drawn together: -3.41
    eyes widened: -5.21
    lip corners lowered: -5.24
    lip corners drawn down with the jaw: -5.7
    brow furrowed: -7.53

- id: face-neutral
  source: fitted weights
  emotion: neutral
  base: 4.15
  when:
    lower lip pulled down: 4.07
    mouth narrowed: 1.5
    eyes widened: 0.66
    nose wrinkled: -2.04
    mouth stretched: -2.85
    lower lip pushed up: -3.63
    folds beside the mouth deepened: -3.64
    teeth visible: -3.86
    inner brows raised: -4.34
    outer brows lowered: -4.94
    all:
      speaking: 1
      mouth open: 1
      weight: -7.41
    brow furrowed: -8.14

- id: face-sadness
  source: fitted weights
  emotion: sadness
  base: 1.12
  when:
    brows slanted up inward: 7.32
    mouth stretched: 5.16
    brow furrowed: 4.99
    lip corners drawn down with the jaw: 3.68
    nose drawn down: 2
    eyes widened: 1.06
    brows slanted down inward: -2.58
    outer brows raised: -3.22
    jaw dropped: -3.68
    teeth visible: -5.16
    lip corners raised: -6.89
    nose widened: -8.4

- id: face-surprise
  source: fitted weights
  emotion: surprise
  base: -4.3
  when:
    mouth open: 9.17
    inner brows raised: 6.75
    jaw dropped: 5.8
    lower lip pulled down: 5.04
    outer brows raised: 3.45
    cheeks raised: -2.7
    inner brows lowered: -3.13
    teeth visible: -3.6
    brow furrowed: -4.07
    lower lids tensed: -4.14
    folds beside the mouth deepened: -4.27
    mouth stretched: -5.4
