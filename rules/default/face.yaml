# Face rules. The number after a unit is what it adds to the emotion's log score when it is fully shown.
# scripts/build_face_defaults.py writes this file. It fits the weights on faces simulated from summary statistics of
# CK+ (Lucey et al. 2010) and from the Face Research Lab London Set (DeBruine and Jones 2017, CC BY 4.0).

remove: face-*
rules:

- id: face-anger
  source: fitted weights
  emotion: anger
  base: 0.6
  when:
    inner brows lowered: 4.2
    lower lids tensed: 3.7
    lower lip pushed up: 3
    mouth narrowed: 2.5
    brow furrowed: 2
    lips thinned: 2
    lips pushed out: -1
    teeth visible: -1.1
    eyes widened: -1.2
    mouth stretched: -1.2

- id: face-disgust
  source: fitted weights
  emotion: disgust
  base: -0.5
  when:
    nose wrinkled: 5.8
    folds beside the mouth deepened: 3.6
    eyes squeezed: 3.2
    lower lids tensed: 2.9
    brows slanted down inward: 2.6
    lower lip pushed up: 2.4
    inner brows lowered: 2.2
    lips pushed out: 1.5
    jaw dropped: 1.3
    upper lids drooping: 1.2
    lip corners lowered: -1.4
    lips thinned: -1.7
    brows slanted up inward: -1.9
    mouth stretched: -2.4
    eyes widened: -3
    nose drawn down: -4.8

- id: face-fear
  source: fitted weights
  emotion: fear
  base: -1.9
  when:
    mouth stretched: 12.3
    brows slanted up inward: 6.5
    lower lip held down: 5.7
    inner brows raised: 4.2
    teeth visible: 3
    folds beside the mouth deepened: 2.9
    lower lids lowered: 2.7
    lip corners lowered: 2.3
    outer brows raised: 1.8
    brows drawn together: 1.4
    lower lids tensed: -1.5
    mouth narrowed: -2
    lower lip pushed up: -2.6
    jaw dropped: -2.8
    lip corners raised: -3.1
    nose wrinkled: -4.3

- id: face-happiness
  source: fitted weights
  emotion: happiness
  base: 1.9
  when:
    mouth stretched: 6.5
    lip corners raised: 4.6
    cheeks raised: 4.2
    folds beside the mouth deepened: 3.8
    teeth visible: 2
    mouth narrowed: -1
    speaking: -1.2
    brows drawn together: -2.3
    inner brows lowered: -3.4
    nose drawn down: -3.4
    lip corners lowered: -3.4
    face scrunched: -3.8
    inner brows raised: -4.4
    eyes widened: -5.3
    brow furrowed: -7.7

- id: face-neutral
  source: fitted weights
  emotion: neutral
  base: 4.1
  when:
    outer brows raised: 2.8
    upper lids drooping: 2.3
    brows slanted down inward: 2.1
    nose narrowed: 1.7
    lips pushed out: 1.2
    lower lids lowered: 1.1
    eyes widened: 0.9
    speaking: -1
    teeth visible: -1.2
    lower lip pushed up: -1.6
    inner brows lowered: -1.7
    outer brows lowered: -2.7
    eyes squeezed: -2.9
    brow furrowed: -3.8
    mouth held open: -9.3

- id: face-sadness
  source: fitted weights
  emotion: sadness
  base: 0.7
  when:
    brows slanted up inward: 7.7
    mouth stretched: 6.4
    nose narrowed: 3.8
    inner brows raised: 2.2
    lower lip pushed up: 2
    lip corners lowered: 1.6
    nose drawn down: 1.5
    upper lids drooping: 1.4
    eyes widened: 1.2
    brow furrowed: 1.1
    cheeks lowered: 1.1
    teeth visible: -1.1
    brows slanted down inward: -1.3
    mouth narrowed: -1.5
    lower lids tensed: -2.2
    lip corners raised: -2.5
    nose wrinkled: -3.2
    nose widened: -5.1

- id: face-surprise
  source: fitted weights
  emotion: surprise
  base: -3.9
  when:
    inner brows raised: 7.9
    jaw dropped: 7.5
    outer brows raised: 5.5
    mouth held open: 4.4
    lower lip held down: 3.1
    speaking: 2.3
    lower lids lowered: 1.7
    lips thinned: 1.7
    mouth narrowed: 1.1
    nose widened: -1.6
    brow furrowed: -3.8
