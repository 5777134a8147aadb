# Table 4-1 of the thesis. It does not define skew: here a right-skewed contour peaks early.
# Its intensity and energy are read as loudness, which a microphone's gain does not change.

rules:
  - id: voice-1
    source: Table 4-1, observation 1
    emotion: happiness
    when:
      pitch_peak: highest
      loudness: highest
      speech_rate: lowest

  - id: voice-2
    source: Table 4-1, observation 2
    emotion: anger
    when:
      pitch_peak: highest
      pitch_level: highest
      speech_rate: highest
      loudness: highest

  - id: voice-3
    source: Table 4-1, observation 3
    emotion: fear, sadness
    when:
      loudness: lowest

  - id: voice-4
    source: Table 4-1, observation 4
    emotion: disgust
    when:
      pitch_level: lowest
      pitch_slope: falling sharply

  - id: voice-5
    source: Table 4-1, observation 5
    emotion: happiness, surprise
    when:
      pitch_skew: right-skewed

  - id: voice-6
    source: Table 4-1, observation 6
    emotion: anger, fear
    when:
      pitch_skew: slightly left-skewed
      pitch_rise: rising

  - id: voice-7
    source: Table 4-1, observation 7
    emotion: sadness, neutral
    when:
      pitch_ending: lowest

  - id: voice-neutral
    source: Not in the table
    note: Without it, a person's usual voice would go to whichever emotion scored a trace.
    emotion: neutral
    when:
      all:
        pitch_level: usual
        loudness: usual
