fusion:
  voice_rules: 0.3
  face_rules: 0.6
  hybrid_rules: 0.2
  voice_model: 0.8
