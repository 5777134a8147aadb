# yaml-language-server: $schema=rules.schema.json
# The emotions, the graded terms, each source's weight in the fusion, and the timeline's settings.
format: 1
description: The thesis's units and cues, with signed weights fitted on public corpora.
emotions:
  anger: {valence: -0.6, arousal: 0.8}
  disgust: {valence: -0.7, arousal: 0.3}
  fear: {valence: -0.6, arousal: 0.7}
  happiness: {valence: 0.8, arousal: 0.5}
  neutral: {valence: 0, arousal: 0}
  sadness: {valence: -0.7, arousal: -0.5}
  surprise: {valence: 0.2, arousal: 0.8}
terms:
  highest: {from: 0.75, to: 2.25}
  high: {from: 0, to: 2}
  usual: {from: -1.25, to: -0.25, fade_from: 0.25, fade_to: 1.25}
  low: {from: 0, to: -2}
  lowest: {from: -0.25, to: -1.25}
  widest: {from: 0.5, to: 2}
  rising: {from: 0.25, to: 1.5}
  falling: {from: -0.25, to: -1.5}
  falling sharply: {from: -0.75, to: -2}
  right skewed: {from: 0.25, to: 1.5}
  left skewed: {from: -0.25, to: -1.5}
  slightly left skewed: {from: -0.1, to: -0.6, fade_from: -1.5, fade_to: -2.5}
  present: {from: 0, to: 1}
  absent: {from: 1, to: 0}
fusion:
  voice_rules: 0.5
  face_rules: 0.73
  hybrid_rules: 1.01
  voice_model: 0.71
  general_voice_model: 0.2
  face_model: 0.5
  whisper_model: 0.8
  text_encoder: 0.5
  audio_encoder: 0.5
  dual_encoder: 0.5
reliability:
  face:
    raw_face_width: {from: 24, to: 64}
    raw_head_yaw: {from: -70, to: -30, fade_from: 30, fade_to: 70}
    raw_head_pitch: {from: -60, to: -25, fade_from: 30, fade_to: 60}
    speaking: {is: absent, weight: 0.6}
    any:
      eyes shut: absent
      nose wrinkled: {from: 0.3, to: 0.6}
      weight: 0.8
  voice:
    raw_voiced_s: {from: 0, to: 0.4}
settings:
  peak_power: 3
  sequence_peak_power: 6
  peak_floor: 0.5
  longest_posed_sequence: 90
  speaking_motion: 1
  speaking_window_s: 0.8
  smoothing_s: 0.5
  shortest_segment_s: 0.8
  change_margin: 0.15
  longest_act_s: 8
