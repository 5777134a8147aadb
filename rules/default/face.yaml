# Face rules. The number after a unit is what it adds to the emotion's log score when it is fully shown.
# scripts/build_face_defaults.py writes this file. It fits the weights on FER+ (Barsoum et al. 2016), the Face Research
# Lab London Set (DeBruine and Jones 2017, CC BY 4.0) and summary statistics of CK+ (Lucey et al. 2010). A unit may
# speak only for the emotions whose FACS prototypes have it.

remove: face-*
rules:

- id: face-anger
  source: fitted weights
  emotion: anger
  base: -0.1
  when:
    lower lids tensed: 4.1
    inner brows lowered: 3.8
    nose widened: 2.9
    brow furrowed: 2.6
    lower lip pushed up: 2
    mouth narrowed: 1.7
    lips thinned: 1.6
    lips pressed: 0.8
    lip corners raised: -0.6
    brows slanted up inward: -3
    inner brows raised: -3.4
    mouth stretched: -9.4

- id: face-disgust
  source: fitted weights
  emotion: disgust
  base: -0.9
  when:
    lower lids tensed: 4
    nose wrinkled: 3.6
    inner brows lowered: 3.1
    eyes squeezed: 2.1
    brows slanted down inward: 1.6
    lower lip pushed up: 1.4
    face scrunched: 1
    upper lip raised: 0.9
    lips thinned: -1.3
    eyes widened: -1.4
    outer brows raised: -1.6
    brows slanted up inward: -3.4
    mouth stretched: -7.6

- id: face-fear
  source: fitted weights
  emotion: fear
  base: -1.2
  when:
    lips stretched sideways: 4.2
    outer brows raised: 1.8
    brows drawn together: 1.6
    brows slanted up inward: 1.6
    lower lip held down: 1.3
    lips thinned: 1
    lips pressed: -1.2
    lip corners raised: -1.6
    nose wrinkled: -3.1
    lower lip pushed up: -4.3

- id: face-happiness
  source: fitted weights
  emotion: happiness
  when:
    lip corners raised: 4.2
    cheeks raised: 2.5
    teeth visible: 1.5
    nose wrinkled: -1.4
    brows drawn together: -2.2
    brow furrowed: -2.6
    mouth narrowed: -3
    eyes widened: -3.1
    brows slanted up inward: -6.2
    lip corners lowered: -6.3

- id: face-neutral
  source: fitted weights
  emotion: neutral
  base: 4.9
  when:
    face scrunched: -0.7
    lips thinned: -0.8
    brows drawn together: -1
    lower lids tensed: -1
    mouth narrowed: -1.1
    outer brows lowered: -1.5
    jaw dropped: -1.6
    lip corners raised: -1.7
    eyes widened: -1.8
    lip corners lowered: -1.9
    cheeks raised: -2.5
    lower lip pushed up: -2.7
    folds beside the mouth deepened: -2.7
    teeth visible: -3.8
    inner brows raised: -3.8
    brows slanted up inward: -4.9
    mouth held open: -5.3
    mouth stretched: -8.7

- id: face-sadness
  source: fitted weights
  emotion: sadness
  base: 0.6
  when:
    brows slanted up inward: 2.1
    upper lids drooping: 2
    brow furrowed: 1.8
    cheeks lowered: 1.1
    lower lip pushed up: 0.9
    brows drawn together: 0.9
    lip corners lowered: 0.7
    mouth held open: -1.4
    outer brows raised: -1.8
    nose wrinkled: -2.1
    teeth visible: -3.4
    lip corners raised: -7.6

- id: face-surprise
  source: fitted weights
  emotion: surprise
  base: -3.2
  when:
    jaw dropped: 5.2
    mouth held open: 3.6
    outer brows raised: 2.8
    mouth narrowed: 1.9
    inner brows raised: 1.3
    eyes widened: 0.8
    outer brows lowered: -0.9
    lip corners lowered: -1.2
    lips pressed: -1.3
    mouth stretched: -4.5
