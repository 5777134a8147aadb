# yaml-language-server: $schema=rules.schema.json
# Hybrid rules. They read voice and face together, while the person speaks.
rules:

- id: hybrid-1
  source: Table 4-3, row 1
  emotion: happiness
  weight: 4
  when:
    all:
      happy face: 1
      happy voice: 1

- id: hybrid-2
  source: Table 4-3, row 2
  emotion: surprise
  weight: 4
  when:
    all:
      surprised face: 1
      surprised voice: 1

- id: hybrid-3
  source: Table 4-3, row 3
  emotion: anger
  weight: 4
  when:
    all:
      angry face: 1
      angry voice: 1

- id: hybrid-4
  source: Table 4-3, row 4
  emotion: fear
  weight: 4
  when:
    all:
      fearful face: 1
      fearful voice: 1

- id: hybrid-5
  source: Table 4-3, row 5
  emotion: sadness
  weight: 4
  when:
    all:
      sad face: 1
      sad voice: 1

- id: hybrid-6
  source: Table 4-3, row 6
  emotion: disgust
  weight: 4
  when:
    all:
      nose wrinkled: 1
      disgusted voice: 1
