# Face rules. The number after a unit is what it adds to the emotion's log score when it is fully shown.
# scripts/build_face_defaults.py writes this file. It fits the weights on faces simulated from summary statistics of
# CK+ (Lucey et al. 2010) and from the Face Research Lab London Set (DeBruine and Jones 2017, CC BY 4.0).

remove: face-*
rules:

- id: face-anger
  source: fitted weights
  emotion: anger
  base: 0.5
  when:
    inner brows lowered: 4.5
    lower lids tensed: 3.9
    lower lip pushed up: 3.4
    mouth narrowed: 2.8
    brow furrowed: 2.4
    lips thinned: 2
    nose widened: 1.5
    teeth visible: -1.1
    lips pushed out: -1.1
    eyes widened: -1.3
    mouth stretched: -2.5

- id: face-disgust
  source: fitted weights
  emotion: disgust
  base: -0.4
  when:
    nose wrinkled: 5.9
    folds beside the mouth deepened: 3.9
    brows slanted down inward: 3.2
    lower lids tensed: 3.2
    lower lip pushed up: 3
    eyes squeezed: 3
    inner brows lowered: 2.3
    jaw dropped: 2
    lips pushed out: 1.5
    upper lids drooping: 1.4
    lip corners raised: 1.1
    mouth narrowed: 1
    lip corners lowered: -1.6
    lips thinned: -1.9
    brows slanted up inward: -3.1
    eyes widened: -4
    mouth stretched: -4.2
    nose drawn down: -5.7

- id: face-fear
  source: fitted weights
  emotion: fear
  base: -1.9
  when:
    mouth stretched: 13.1
    brows slanted up inward: 6.7
    lower lip held down: 6.2
    inner brows raised: 4.2
    folds beside the mouth deepened: 3.4
    teeth visible: 3.4
    lower lids lowered: 3.1
    lip corners lowered: 2.8
    outer brows raised: 2.5
    brows drawn together: 1.5
    lower lids tensed: -2
    lower lip pushed up: -2.7
    mouth narrowed: -2.8
    jaw dropped: -3.4
    lip corners raised: -3.9
    nose wrinkled: -5.1

- id: face-happiness
  source: fitted weights
  emotion: happiness
  base: 2
  when:
    mouth stretched: 6.6
    lip corners raised: 5.7
    cheeks raised: 4.6
    folds beside the mouth deepened: 4.4
    teeth visible: 2.3
    lower lip held down: -1
    speaking: -1.5
    mouth narrowed: -2.1
    brows drawn together: -2.4
    nose drawn down: -3.2
    inner brows lowered: -4
    face scrunched: -4.1
    lip corners lowered: -4.6
    inner brows raised: -5.7
    eyes widened: -5.9
    brow furrowed: -9.1

- id: face-neutral
  source: fitted weights
  emotion: neutral
  base: 4.2
  when:
    outer brows raised: 3.7
    upper lids drooping: 3.2
    brows slanted down inward: 2.4
    nose narrowed: 1.9
    lower lids lowered: 1.3
    lips pushed out: 1.2
    eyes widened: 1.2
    inner brows raised: -1
    speaking: -1.1
    lower lip pushed up: -1.6
    inner brows lowered: -1.7
    outer brows lowered: -2.7
    brow furrowed: -4
    eyes squeezed: -4.3
    mouth held open: -11.2

- id: face-sadness
  source: fitted weights
  emotion: sadness
  base: 0.7
  when:
    brows slanted up inward: 7.7
    mouth stretched: 7.2
    nose narrowed: 4.2
    inner brows raised: 2.7
    lower lip pushed up: 2.3
    upper lids drooping: 1.8
    lip corners lowered: 1.7
    nose drawn down: 1.7
    eyes widened: 1.4
    brow furrowed: 1.3
    cheeks lowered: 1.1
    brows slanted down inward: -1.2
    mouth narrowed: -1.8
    lower lids tensed: -2.6
    nose wrinkled: -3.8
    lip corners raised: -4
    nose widened: -5.9

- id: face-surprise
  source: fitted weights
  emotion: surprise
  base: -4.6
  when:
    jaw dropped: 8.2
    inner brows raised: 7.8
    outer brows raised: 6.7
    mouth held open: 5.6
    lower lip held down: 3.3
    speaking: 3
    lips thinned: 2.1
    lower lids lowered: 2
    mouth narrowed: 1.2
    nose narrowed: 1.2
    lower lids tensed: -1.1
    nose widened: -2.8
    brow furrowed: -5.3
