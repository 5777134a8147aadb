# Posed faces in silence do not show these, so their weights are chosen, not fitted. Each is too small to turn a face
# that is otherwise at rest.

rules:
  - id: talk-downcast
    source: Table 4-2, units 8 and 29
    emotion: sadness
    when:
      - all: {speaking: present, upper lids drooping: present, weight: 2}
      - all: {speaking: present, head down: present, weight: 1}

  - id: talk-glare
    source: FACS's angry face, AU5 with AU23
    note: A posed angry face narrows the eyes; an angry talker more often stares.
    emotion: anger
    when:
      - all: {speaking: present, eyes widened: present, weight: 3}
      - all: {speaking: present, lips thinned: present, weight: 2.5}

  - id: talk-neutral
    note: Any talker moves the lids, lips and head a little. This offsets what that earns from the two rules above.
    emotion: neutral
    when:
      speaking: 0.8
