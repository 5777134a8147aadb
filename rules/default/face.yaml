# Face rules. The number after a unit is what it adds to the emotion's log score when it is fully shown.
# scripts/build_face_defaults.py writes this file. It fits the weights on faces simulated from summary statistics of
# CK+ (Lucey et al. 2010) and from the Face Research Lab London Set (DeBruine and Jones 2017, CC BY 4.0).

remove: face-*
rules:

- id: face-anger
  source: fitted weights
  emotion: anger
  when:
    inner brows lowered: 4.4
    lower lids tensed: 3.9
    lower lip pushed up: 2.9
    mouth narrowed: 2.6
    lips thinned: 2
    brow furrowed: 1.8
    nose widened: 1.7
    teeth visible: -1.5

- id: face-disgust
  source: fitted weights
  emotion: disgust
  base: -0.8
  when:
    nose wrinkled: 5.6
    lower lids tensed: 3.6
    folds beside the mouth deepened: 3.2
    brows slanted down inward: 3
    lower lip pushed up: 2.3
    eyes squeezed: 2.3
    inner brows lowered: 2.2
    lips pushed out: 1.6
    upper lids drooping: 1.5
    lip corners raised: 1.1
    face scrunched: 0.9
    lip corners lowered: -1.2
    eyes widened: -1.6
    mouth stretched: -1.6
    brows slanted up inward: -2
    lips thinned: -2.5
    nose drawn down: -4.1

- id: face-fear
  source: fitted weights
  emotion: fear
  base: -1.9
  when:
    mouth stretched: 12.5
    lower lip held down: 5.6
    brows slanted up inward: 5.5
    inner brows raised: 5.2
    lower lids lowered: 3.5
    folds beside the mouth deepened: 2.9
    teeth visible: 2.7
    lip corners lowered: 1.7
    brows drawn together: 1.6
    outer brows raised: 1.3
    lower lids tensed: -1.8
    jaw dropped: -2
    mouth narrowed: -2.3
    lip corners raised: -2.3
    lower lip pushed up: -2.6
    nose wrinkled: -4

- id: face-happiness
  source: fitted weights
  emotion: happiness
  base: 1.9
  when:
    mouth stretched: 6.5
    lip corners raised: 5.4
    folds beside the mouth deepened: 3.9
    cheeks raised: 3.3
    teeth visible: 1.6
    upper lids drooping: -0.9
    mouth narrowed: -1
    speaking: -1.2
    inner brows lowered: -2.1
    inner brows raised: -2.5
    brows drawn together: -2.5
    nose drawn down: -2.6
    face scrunched: -3
    lip corners lowered: -4.2
    eyes widened: -4.7
    brow furrowed: -6.9

- id: face-neutral
  source: fitted weights
  emotion: neutral
  base: 4.4
  when:
    outer brows raised: 2.8
    upper lids drooping: 1.9
    brows slanted down inward: 1.8
    lower lids lowered: 1.6
    lips pushed out: 1.6
    nose narrowed: 1.4
    brows slanted up inward: -0.9
    speaking: -1.2
    teeth visible: -1.6
    inner brows lowered: -1.7
    lower lip pushed up: -2.3
    outer brows lowered: -2.5
    eyes squeezed: -3.2
    brow furrowed: -4
    mouth held open: -10.5

- id: face-sadness
  source: fitted weights
  emotion: sadness
  base: 0.9
  when:
    brows slanted up inward: 7.2
    mouth stretched: 6.5
    nose narrowed: 3.5
    inner brows raised: 2.6
    lower lip pushed up: 1.8
    eyes widened: 1.8
    lip corners lowered: 1.5
    cheeks lowered: 1.3
    nose drawn down: 1.2
    at least a slight smile: -1
    lower lids tensed: -1.2
    lip corners raised: -1.2
    brows slanted down inward: -1.4
    mouth narrowed: -1.5
    teeth visible: -2.2
    nose wrinkled: -2.6
    nose widened: -4.3

- id: face-surprise
  source: fitted weights
  emotion: surprise
  base: -3.8
  when:
    inner brows raised: 8.3
    jaw dropped: 7
    mouth held open: 6.3
    outer brows raised: 4.9
    lower lip held down: 2.6
    speaking: 2.3
    lower lids lowered: 1.6
    brow furrowed: -2.9
