# Table 4-2 of the thesis. An emotion scores by the share of its units that the face shows, all of equal weight.
# The table gives no scale for a row. Rows with units that a face seldom shows, such as the head's, have a larger one.

rules:
  - id: face-happiness
    source: Table 4-2
    emotion: happiness
    combine: mean
    weight: 9
    when: [SU1, SU3, SU7, SU13, SU16, SU18, SU20, SU23, SU25, SU28]

  - id: face-surprise
    source: Table 4-2
    emotion: surprise
    combine: mean
    weight: 9
    when: [SU2, SU4, SU5, SU11, SU13, SU16, SU21, SU24, SU28]

  - id: face-anger
    source: Table 4-2
    emotion: anger
    combine: mean
    weight: 10
    when: [SU2, SU3, SU10, SU15, SU17, SU26, SU27, SU29, SU32]

  - id: face-fear
    source: Table 4-2
    emotion: fear
    combine: mean
    weight: 9
    when: [SU2, SU4, SU6, SU11, SU13, SU15, SU17, SU18, SU25, SU26, SU28]

  - id: face-disgust
    source: Table 4-2
    emotion: disgust
    combine: mean
    weight: 13
    when: [SU4, SU9, SU12, SU15, SU19, SU23, SU30, SU31]

  - id: face-sadness
    source: Table 4-2
    emotion: sadness
    combine: mean
    weight: 11
    when: [SU2, SU4, SU6, SU8, SU14, SU15, SU17, SU19, SU22, SU29]

  - id: face-neutral
    source: Table 4-2, unit 0
    note: The table has no row for neutral. This outweighs the units that hold at rest (1, 13, 17 and 28).
    emotion: neutral
    base: 4
    when:
      face at rest: 4

  - id: face-raised-corners
    source: Prose on Table 4-2
    emotion: happiness
    when:
      lip corners raised: 2.5

  - id: face-open-lips
    source: Prose on Table 4-2
    emotion: surprise
    when:
      mouth open: 1

  - id: face-tight-lips
    source: Prose on Table 4-2
    emotion: anger
    when:
      lips pressed: 2

  - id: face-shrunken-eyes
    source: Prose on Table 4-2
    emotion: anger, fear
    when:
      eyes squeezed: 0.3
