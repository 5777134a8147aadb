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
    inner brows lowered: 4
    lower lids tensed: 3.7
    brow furrowed: 3
    lower lip pushed up: 2.2
    lips thinned: 2
    nose widened: 1.8
    mouth narrowed: 1.7
    brows slanted up inward: -0.8
    speaking: -0.9
    inner brows raised: -3.8
    mouth stretched: -7.7

- id: face-disgust
  source: fitted weights
  emotion: disgust
  base: -0.8
  when:
    lower lids tensed: 4.7
    nose wrinkled: 4.1
    inner brows lowered: 2.2
    brows slanted down inward: 2
    eyes squeezed: 1.9
    face scrunched: 1.6
    lower lip pushed up: 1.6
    eyes widened: -1.6
    outer brows raised: -1.6
    lips thinned: -1.9
    brows slanted up inward: -3.1
    mouth stretched: -7.2

- id: face-fear
  source: fitted weights
  emotion: fear
  base: -1.1
  when:
    lips stretched sideways: 3.4
    brows slanted up inward: 3.2
    outer brows raised: 1.6
    lower lip held down: 1.5
    brows drawn together: 1.4
    lips thinned: 1.2
    teeth bared: 0.6
    speaking: -0.4
    mouth narrowed: -0.5
    lips pressed: -0.9
    lip corners raised: -1.2
    nose wrinkled: -2.6
    lower lip pushed up: -3.3

- id: face-happiness
  source: fitted weights
  emotion: happiness
  when:
    lip corners raised: 4.2
    cheeks raised: 4.1
    teeth visible: 1
    speaking: -0.3
    outer brows lowered: -0.7
    brow furrowed: -1
    brows drawn together: -2
    nose wrinkled: -2.1
    mouth narrowed: -2.5
    eyes widened: -3
    brows slanted up inward: -4.9
    lip corners lowered: -5.4

- id: face-neutral
  source: fitted weights
  emotion: neutral
  base: 4.1
  when:
    speaking: 0.6
    teeth visible: -0.5
    upper lip raised: -0.9
    teeth bared: -0.9
    lips stretched sideways: -1.3
    lip corners lowered: -1.3
    brows drawn together: -1.5
    nose widened: -1.5
    eyes widened: -1.6
    mouth stretched: -1.6
    lower lip pushed up: -1.7
    lips thinned: -1.8
    inner brows raised: -2.2
    cheeks raised: -2.2
    folds beside the mouth deepened: -2.9
    brows slanted up inward: -3.2
    mouth held open: -7

- id: face-sadness
  source: fitted weights
  emotion: sadness
  base: 0.6
  when:
    brows slanted up inward: 3.4
    brow furrowed: 1.8
    upper lids drooping: 1.7
    cheeks lowered: 1.5
    lip corners lowered: 0.8
    brows drawn together: 0.8
    lower lip pushed up: 0.8
    speaking: -0.5
    brows slanted down inward: -1
    teeth visible: -1.2
    nose wrinkled: -1.5
    outer brows raised: -1.9
    mouth held open: -3.2
    lip corners raised: -5.6

- id: face-surprise
  source: fitted weights
  emotion: surprise
  base: -2.9
  when:
    jaw dropped: 5.8
    mouth held open: 3.2
    outer brows raised: 2.7
    inner brows raised: 2.7
    mouth narrowed: 1.6
    speaking: 1.5
    lip corners lowered: -1.3
    lips pressed: -1.3
    outer brows lowered: -2.5
    mouth stretched: -4.9
