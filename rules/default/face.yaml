# Face rules. The number after a unit is what it adds to the emotion's log score when it is fully shown.
# scripts/build_face_defaults.py writes this file. It fits the weights on faces simulated from summary statistics of
# CK+ (Lucey et al. 2010) and from the Face Research Lab London Set (DeBruine and Jones 2017, CC BY 4.0).

remove: face-*
rules:

- id: face-anger
  source: fitted weights
  emotion: anger
  when:
    inner brows lowered: 5.2
    lower lids tensed: 4.1
    mouth narrowed: 2.6
    lower lip pushed up: 2.6
    brow furrowed: 2
    lips thinned: 1.9
    nose widened: 1.8
    folds beside the mouth deepened: -1.3
    teeth visible: -1.5

- id: face-disgust
  source: fitted weights
  emotion: disgust
  base: -0.7
  when:
    nose wrinkled: 5.6
    lower lids tensed: 3.7
    inner brows lowered: 3.1
    brows slanted down inward: 2.9
    folds beside the mouth deepened: 2.7
    eyes squeezed: 2.3
    lower lip pushed up: 2.1
    lips pushed out: 1.8
    upper lids drooping: 1.6
    lip corners raised: 1
    lip corners lowered: -1.3
    mouth stretched: -1.5
    eyes widened: -1.7
    brows slanted up inward: -1.8
    lips thinned: -2.6
    nose drawn down: -4.4

- id: face-fear
  source: fitted weights
  emotion: fear
  base: -1.9
  when:
    mouth stretched: 12.4
    inner brows raised: 5.9
    lower lip held down: 5.8
    brows slanted up inward: 5.6
    lower lids lowered: 3.2
    teeth visible: 2.7
    folds beside the mouth deepened: 2.3
    lip corners lowered: 2.1
    brows drawn together: 1.8
    lower lids tensed: -1.3
    jaw dropped: -1.8
    mouth narrowed: -1.9
    lower lip pushed up: -2.9
    lip corners raised: -3.1
    nose wrinkled: -3.8

- id: face-happiness
  source: fitted weights
  emotion: happiness
  base: 1.5
  when:
    mouth stretched: 6.1
    lip corners raised: 4.8
    cheeks raised: 3.9
    folds beside the mouth deepened: 3.6
    teeth visible: 1.8
    nose drawn down: -1.5
    speaking: -1.6
    inner brows lowered: -1.8
    inner brows raised: -1.9
    brows drawn together: -2.1
    face scrunched: -2.6
    eyes widened: -4.1
    lip corners lowered: -4.3
    brow furrowed: -6.2

- id: face-neutral
  source: fitted weights
  emotion: neutral
  base: 4.3
  when:
    outer brows raised: 2.4
    upper lids drooping: 2
    brows slanted down inward: 1.9
    lower lids lowered: 1.6
    nose narrowed: 1.6
    lips pushed out: 1.4
    eyes widened: 1
    inner brows lowered: -1.1
    speaking: -1.2
    teeth visible: -1.6
    lower lip pushed up: -2.4
    outer brows lowered: -2.5
    eyes squeezed: -2.8
    brow furrowed: -4
    mouth held open: -9.9

- id: face-sadness
  source: fitted weights
  emotion: sadness
  base: 0.7
  when:
    brows slanted up inward: 7.6
    mouth stretched: 5.6
    nose narrowed: 3.8
    inner brows raised: 3
    lip corners lowered: 1.8
    eyes widened: 1.8
    cheeks lowered: 1.5
    lower lip pushed up: 1.5
    brows drawn together: 1
    lower lids tensed: -1.3
    mouth narrowed: -1.9
    nose wrinkled: -2
    teeth visible: -2
    lip corners raised: -2.4
    nose widened: -4.4

- id: face-surprise
  source: fitted weights
  emotion: surprise
  base: -3.5
  when:
    inner brows raised: 8.7
    jaw dropped: 8.1
    mouth held open: 7
    outer brows raised: 5
    speaking: 2.1
    lower lip held down: 1.7
    lower lids lowered: 1.5
    nose widened: -2.3
    brow furrowed: -3.3
