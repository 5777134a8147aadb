# yaml-language-server: $schema=rules.schema.json
# Face rules. The number after a unit is its weight: what it adds to the log score when fully shown.
rules:

- id: talk-downcast
  source: Table 4-2, units 8 and 29
  emotion: sadness
  when:
  - all:
      speaking: present
      upper lids drooping: present
      weight: 2
  - all:
      speaking: present
      head down: present

- id: talk-glare
  source: FACS's angry face, AU5 with AU23
  note: A posed angry face narrows the eyes; an angry talker more often stares.
  emotion: anger
  when:
  - all:
      speaking: present
      eyes widened: present
      weight: 3
  - all:
      speaking: present
      lips thinned: present
      weight: 2.5

- id: talk-smile
  source: Prose on Table 4-2
  note: Speech hides how far a smile stretches the mouth, but not that it lifts the corners.
  emotion: happiness
  when:
    all:
      speaking: present
      lip corners raised: present
      weight: 3

- id: talk-neutral
  note: Any talker moves the lids, lips and head a little. This offsets what that earns from the rules above.
  emotion: neutral
  when:
    speaking: 0.8

- id: downturned-mouth
  note: Posed sadness lowers the corners only a little, so the fit never meets a mouth that is plainly turned down.
  emotion: neutral
  when:
    lip_curve: {from: -3, to: -7, weight: -3}

- id: face-anger
  source: fitted weights
  emotion: anger
  base: 0.6
  when:
    inner brows lowered: 4.8
    lower lids tensed: 3.6
    lower lip pushed up: 3.3
    mouth narrowed: 2.5
    brow furrowed: 2.4
    lips thinned: 2.2
    nose widened: 1.6
    teeth visible: -1.1
    eyes widened: -1.2
    mouth stretched: -2.8

- id: face-disgust
  source: fitted weights
  emotion: disgust
  base: -0.3
  when:
    nose wrinkled: 6.2
    folds beside the mouth deepened: 4.1
    lower lids tensed: 3.3
    lower lip pushed up: 2.9
    brows slanted down inward: 2.9
    inner brows lowered: 2.8
    jaw dropped: 2.4
    eyes squeezed: 2.4
    lips pushed out: 1.6
    upper lids drooping: 1.5
    lip corners lowered: -1.6
    lips thinned: -1.8
    brows slanted up inward: -2.2
    eyes widened: -4.1
    mouth stretched: -4.4
    nose drawn down: -5.5

- id: face-fear
  source: fitted weights
  emotion: fear
  base: -1.9
  when:
    mouth stretched: 4
    brows slanted up inward: 7.1
    lower lip held down: 6
    inner brows raised: 5.6
    folds beside the mouth deepened: 3.8
    teeth visible: 3.5
    outer brows raised: 2.7
    lower lids lowered: 2.6
    lip corners lowered: 2.2
    brows drawn together: 1.6
    outer brows lowered: 1.6
    lip corners held down: 1.1
    upper lip raised: -1.1
    lower lids tensed: -2
    mouth narrowed: -2.9
    lower lip pushed up: -3.3
    jaw dropped: -3.5
    lip corners raised: -4.7
    nose wrinkled: -4.7

- id: face-happiness
  source: fitted weights
  emotion: happiness
  base: 2.1
  when:
    mouth stretched: 6.4
    folds beside the mouth deepened: 4.9
    cheeks raised: 4.8
    lip corners raised: 3.7
    teeth visible: 2.2
    brows slanted up inward: -1.1
    nose narrowed: -1.2
    speaking: -1.6
    brows drawn together: -2
    mouth narrowed: -2.1
    nose drawn down: -2.7
    inner brows lowered: -3.2
    face scrunched: -4.1
    inner brows raised: -4.3
    lip corners lowered: -4.6
    eyes widened: -5.2
    brow furrowed: -8.6

- id: face-neutral
  source: fitted weights
  emotion: neutral
  base: 4.6
  when:
    outer brows raised: 4.2
    upper lids drooping: 2.3
    nose narrowed: 2
    brows slanted down inward: 1.9
    lips pushed out: 1.5
    lower lids lowered: 1.4
    speaking: -1.1
    inner brows lowered: -1.2
    teeth visible: -1.3
    lower lip pushed up: -2
    outer brows lowered: -2.1
    eyes squeezed: -3.5
    brow furrowed: -3.6
    mouth held open: -11.3

- id: face-sadness
  source: fitted weights
  emotion: sadness
  base: 0.7
  when:
    brows slanted up inward: 8.3
    mouth stretched: 6.7
    inner brows raised: 4.2
    nose narrowed: 4
    nose drawn down: 2.1
    lower lip pushed up: 1.8
    lip corners lowered: 1.7
    brow furrowed: 1.5
    eyes widened: 1.4
    upper lids drooping: 1.2
    lip corners held down: 1.1
    outer brows lowered: 1
    teeth visible: -1.3
    mouth narrowed: -1.8
    lower lids tensed: -1.9
    lip corners raised: -3.7
    nose wrinkled: -3.8
    nose widened: -6.2

- id: face-surprise
  source: fitted weights
  emotion: surprise
  base: -5.1
  when:
    inner brows raised: 9.4
    jaw dropped: 8.2
    outer brows raised: 6.8
    mouth held open: 5.5
    lower lip held down: 4.5
    speaking: 3.3
    eyes widened: 1.8
    lips thinned: 1.5
    mouth narrowed: 1.3
    cheeks lowered: 1.1
    folds beside the mouth deepened: -1.6
    nose widened: -3.2
    brow furrowed: -5.2

- id: my-smile
  emotion: happiness
  when:
    lip corners raised: 2
