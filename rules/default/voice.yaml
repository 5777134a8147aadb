# Voice rules. Each cue is high or low for the person's neutral voice, and its weight is what it then adds to the
# emotion's log score. scripts/build_voice_model.py writes this file. It fits the weights on EmoDB (Burkhardt et al.
# 2005, CC0), CREMA-D (Cao et al. 2014, ODbL), BanglaSER (Das et al. 2022, CC BY 4.0) and, as neutral speech,
# LibriSpeech (Panayotov et al. 2015, CC BY 4.0).

remove: voice-*
rules:

- id: voice-anger
  source: fitted weights
  emotion: anger
  base: -1.01
  when:
    loudness: {is: high, weight: 2.03}
    intensity_range: {is: high, weight: 1.28}
    pitch_level: {is: high, weight: 0.93}
    voiced_share: {is: low, weight: -0.53}
    pitch_skew: {is: low, weight: -0.61}
    breathiness: {is: high, weight: -1.1}

- id: voice-disgust
  source: fitted weights
  emotion: disgust
  base: 0.37
  when:
    voiced_share: low
    speech_rate: {is: low, weight: 0.81}
    pitch_range: {is: high, weight: 0.46}
    pitch_skew: {is: low, weight: -0.58}
    breathiness: {is: high, weight: -0.91}
    pitch_level: {is: high, weight: -1.06}

- id: voice-fear
  source: fitted weights
  emotion: fear
  base: -0.14
  when:
    breathiness: {is: high, weight: 1.03}
    pitch_level: {is: high, weight: 0.97}
    voiced_share: {is: high, weight: 0.77}
    pitch_rise: {is: high, weight: -0.67}
    loudness: {is: high, weight: -0.69}
    pitch_range: {is: high, weight: -1.45}

- id: voice-happiness
  source: fitted weights
  emotion: happiness
  base: -0.44
  when:
  - pitch_peak: {is: high, weight: 0.87}
  - intensity_range: {is: high, weight: 0.56}
  - loudness: {is: high, weight: 0.42}
  - pitch_skew: {is: low, weight: 0.37}
  - f1: {is: high, weight: -0.54}
  - loudness: {is: low, weight: -0.73}

- id: voice-neutral
  source: fitted weights
  emotion: neutral
  base: 1.58
  when:
    loudness: {is: high, weight: -0.7}
    pitch_peak: {is: high, weight: -0.84}
    pitch_ending: {is: high, weight: -0.93}
    pitch_movement: {is: high, weight: -1}
    pitch_level: {is: high, weight: -1.15}
    breathiness: {is: high, weight: -1.15}

- id: voice-sadness
  source: fitted weights
  emotion: sadness
  base: 0.64
  when:
  - intensity_range: {is: low, weight: 1.41}
  - loudness: {is: low, weight: 1.3}
  - pitch_level: {is: high, weight: -0.72}
  - pitch_peak: {is: high, weight: -0.82}
  - pitch_movement: {is: high, weight: -0.99}
  - loudness: {is: high, weight: -1.12}

- id: voice-surprise
  source: fitted weights
  emotion: surprise
  base: -1
  when:
    breathiness: {is: high, weight: 1.41}
    pitch_range: {is: high, weight: 1.03}
    pitch_peak: {is: high, weight: 0.91}
    harmonicity: {is: high, weight: 0.74}
    pitch_ending: {is: high, weight: -0.54}
    voiced_share: {is: low, weight: -1}
