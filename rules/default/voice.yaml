# Voice rules. Each cue is high or low for the person's neutral voice, and its weight is what it then adds to the
# emotion's log score. scripts/build_voice_model.py writes this file. It fits the weights on EmoDB (Burkhardt et al.
# 2005, CC0), CREMA-D (Cao et al. 2014, ODbL) and BanglaSER (Das et al. 2022, CC BY 4.0).

remove: voice-*
rules:

- id: voice-anger
  source: fitted weights
  emotion: anger
  base: -0.79
  when:
    loudness: {is: high, weight: 1.85}
    intensity_range: {is: high, weight: 1.21}
    pitch_level: {is: high, weight: 0.9}
    pitch_skew: {is: low, weight: -0.36}
    speech_rate: {is: low, weight: -0.43}
    breathiness: {is: high, weight: -1.04}

- id: voice-disgust
  source: fitted weights
  emotion: disgust
  base: 0.3
  when:
    voiced_share: {is: low, weight: 1.03}
    speech_rate: {is: low, weight: 0.59}
    pitch_rise: {is: low, weight: 0.52}
    pitch_skew: {is: low, weight: -0.33}
    breathiness: {is: high, weight: -0.69}
    pitch_level: {is: high, weight: -0.8}

- id: voice-fear
  source: fitted weights
  emotion: fear
  base: -0.1
  when:
  - pitch_range: {is: low, weight: 1.12}
  - breathiness: {is: high, weight: 1.04}
  - pitch_level: {is: high, weight: 1.02}
  - pitch_rise: {is: high, weight: -0.52}
  - loudness: {is: high, weight: -0.64}
  - pitch_range: {is: high, weight: -1.16}

- id: voice-happiness
  source: fitted weights
  emotion: happiness
  base: -0.2
  when:
  - pitch_peak: {is: high, weight: 0.78}
  - pitch_skew: {is: low, weight: 0.64}
  - intensity_range: {is: high, weight: 0.49}
  - loudness: {is: high, weight: 0.21}
  - speech_rate: {is: low, weight: -0.51}
  - loudness: {is: low, weight: -0.71}

- id: voice-neutral
  source: fitted weights
  emotion: neutral
  base: 1.42
  when:
    speech_rate: {is: low, weight: -0.64}
    breathiness: {is: high, weight: -0.7}
    pitch_ending: {is: high, weight: -0.79}
    pitch_movement: {is: high, weight: -1.06}
    pitch_peak: {is: high, weight: -1.14}
    pitch_level: {is: high, weight: -1.3}

- id: voice-sadness
  source: fitted weights
  emotion: sadness
  base: 0.29
  when:
  - intensity_range: {is: low, weight: 1.38}
  - loudness: {is: low, weight: 1.25}
  - breathiness: {is: high, weight: 0.68}
  - loudness: {is: high, weight: -0.86}
  - pitch_peak: {is: high, weight: -0.97}
  - pitch_movement: {is: high, weight: -1.05}

- id: voice-surprise
  source: fitted weights
  emotion: surprise
  base: -0.92
  when:
    breathiness: {is: high, weight: 1.46}
    pitch_range: {is: high, weight: 1.16}
    pitch_peak: {is: high, weight: 1.09}
    pitch_skew: {is: low, weight: 0.92}
    voiced_share: {is: low, weight: -1.03}
    jitter: {is: high, weight: -1.6}
