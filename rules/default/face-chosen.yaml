# Face rules whose weights are chosen, not fitted, because posed faces in silence seldom show these. None lets a
# blink, a nod or speech alone turn a face that is otherwise at rest.

rules:
  - id: talk-downcast
    source: Table 4-2, units 8 and 29
    emotion: sadness
    when:
      - all: {speaking: present, upper lids drooping: present, weight: 9}
      - all: {speaking: present, head down: present, weight: 1}

  - id: talk-glare
    source: FACS's angry face, AU5 with AU23
    note: A posed angry face narrows the eyes; an angry talker more often stares.
    emotion: anger
    when:
      - all: {speaking: present, eyes glaring: present, weight: 7}
      - all: {speaking: present, lips thinned: present, weight: 1.5}

  - id: talk-wonder
    source: FACS's surprised face, AU1 with AU2
    note: Speech hides a dropped jaw, so the brows count for more.
    emotion: surprise
    when:
      - all: {speaking: present, outer brows raised: present, weight: 5}

  - id: talk-smile
    source: Prose on Table 4-2
    note: Speech hides how far a smile stretches the mouth, but not that it lifts the corners.
    emotion: happiness
    when:
      - all: {speaking: present, lip corners raised: present, weight: 2}

  - id: talk-neutral
    note: A talker shows only a part of an expression, so a face near its rest says less for neutral.
    emotion: neutral
    when:
      speaking: -0.5

  - id: downturned-mouth
    note: Posed sadness lowers the corners only a little, so the fit never meets a mouth that is plainly turned down.
    emotion: neutral
    when:
      lip_curve: {from: -3, to: -7, weight: -3}
