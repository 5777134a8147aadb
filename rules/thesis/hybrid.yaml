# Table 4-3 of the thesis. A row holds as far as both its voice column and its face column do.

terms:
  # A column holds once more than half of its signs do. A steady gaze alone is no angry face.
  shown: {from: 0.5, to: 0.9}

units:
  - id: happy voice
    region: voice
    combine: mean
    when:
      pitch_peak: highest
      loudness: highest
      speech_rate: lowest
      pitch_skew: right-skewed

  - id: happy face
    region: mouth
    expressive: false
    combine: mean
    when: [mouth open, teeth visible]

  - id: surprised voice
    region: voice
    combine: mean
    when:
      pitch_range: widest
      pitch_peak: high
      pitch_skew: right-skewed

  - id: surprised face
    region: mouth
    expressive: false
    combine: mean
    when: [eyes widened, mouth narrowed, jaw dropped]

  - id: angry voice
    region: voice
    combine: mean
    when:
      pitch_peak: highest
      pitch_level: highest
      speech_rate: highest
      loudness: highest
      pitch_skew: slightly left-skewed

  - id: angry face
    note: The table says only "gaze" and "lip thickness". They are read as a steady gaze and thinned lips.
    region: mouth
    expressive: false
    combine: mean
    when: [gaze steady, brows drawn together, lips pressed, lips thinned]

  - id: fearful voice
    region: voice
    combine: mean
    when:
      loudness: lowest
      pitch_skew: slightly left-skewed

  - id: fearful face
    region: brows
    expressive: false
    combine: mean
    when: [inner brows raised, brows drawn together, mouth stretched]

  - id: sad voice
    region: voice
    when:
      pitch_ending: lowest

  - id: sad face
    region: mouth
    expressive: false
    combine: mean
    when: [lower lids tensed, inner brows raised, lip corners lowered]

  - id: disgusted voice
    region: voice
    combine: mean
    when:
      pitch_level: lowest
      pitch_slope: falling sharply

rules:
  - id: hybrid-1
    source: Table 4-3, row 1
    emotion: happiness
    weight: 4
    when:
      all: {happy face: shown, happy voice: shown}

  - id: hybrid-2
    source: Table 4-3, row 2
    emotion: surprise
    weight: 4
    when:
      all: {surprised face: shown, surprised voice: shown}

  - id: hybrid-3
    source: Table 4-3, row 3
    emotion: anger
    weight: 4
    when:
      all: {angry face: shown, angry voice: shown}

  - id: hybrid-4
    source: Table 4-3, row 4
    emotion: fear
    weight: 4
    when:
      all: {fearful face: shown, fearful voice: shown}

  - id: hybrid-5
    source: Table 4-3, row 5
    emotion: sadness
    weight: 4
    when:
      all: {sad face: shown, sad voice: shown}

  - id: hybrid-6
    source: Table 4-3, row 6
    emotion: disgust
    weight: 4
    when:
      all: {nose wrinkled: shown, disgusted voice: shown}
