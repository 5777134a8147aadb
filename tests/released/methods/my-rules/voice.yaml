# yaml-language-server: $schema=rules.schema.json
# Voice rules. Each condition adds its weight, times how true it is, to the emotion's log score.
rules:

- id: voice-anger
  source: fitted weights
  emotion: anger
  base: -1.09
  when:
    loudness: {is: high, weight: 2.43}
    pitch_level: {is: high, weight: 1.16}
    intensity_range: {is: high, weight: 1.15}
    speech_rate: {is: low, weight: -0.58}
    pitch_slope: {is: high, weight: -0.59}
    breathiness: {is: high, weight: -1.15}

- id: voice-disgust
  source: fitted weights
  emotion: disgust
  base: 0.3
  when:
    voiced_share: {is: low, weight: 1.1}
    speech_rate: {is: low, weight: 0.5}
    pitch_range: {is: high, weight: 0.27}
    pitch_skew: {is: low, weight: -0.35}
    breathiness: {is: high, weight: -0.67}
    pitch_level: {is: high, weight: -0.89}

- id: voice-fear
  source: fitted weights
  emotion: fear
  base: -0.23
  when:
    breathiness: {is: high, weight: 1.23}
    voiced_share: {is: high, weight: 0.86}
    pitch_level: {is: high, weight: 0.69}
    pitch_ending: {is: high, weight: 0.52}
    pitch_rise: {is: high, weight: -0.85}
    pitch_range: {is: high, weight: -1.57}

- id: voice-happiness
  source: fitted weights
  emotion: happiness
  base: -0.28
  when:
  - pitch_peak: {is: high, weight: 0.73}
  - pitch_skew: {is: low, weight: 0.66}
  - loudness: {is: high, weight: 0.57}
  - intensity_range: {is: high, weight: 0.48}
  - speech_rate: {is: low, weight: -0.69}
  - loudness: {is: low, weight: -0.98}

- id: voice-neutral
  source: fitted weights
  emotion: neutral
  base: 1.63
  when:
    harmonicity: {is: high, weight: -0.66}
    pitch_ending: {is: high, weight: -0.73}
    speech_rate: {is: low, weight: -0.75}
    pitch_peak: {is: high, weight: -1.07}
    pitch_movement: {is: high, weight: -1.37}
    pitch_level: {is: high, weight: -1.5}

- id: voice-sadness
  source: fitted weights
  emotion: sadness
  base: 0.68
  when:
    intensity_range: {is: low, weight: 1.36}
    breathiness: {is: high, weight: 1.05}
    pitch_level: {is: high, weight: -0.83}
    pitch_movement: {is: high, weight: -1}
    pitch_peak: {is: high, weight: -1.07}
    loudness: {is: high, weight: -1.36}

- id: voice-surprise
  source: fitted weights
  emotion: surprise
  base: -1.01
  when:
    breathiness: {is: high, weight: 1.66}
    pitch_skew: {is: low, weight: 1.1}
    pitch_movement: {is: high, weight: 0.93}
    pitch_level: {is: high, weight: 0.9}
    voiced_share: {is: low, weight: -0.97}
    jitter: {is: high, weight: -1.71}
