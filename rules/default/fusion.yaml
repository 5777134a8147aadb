# Each source's log scores are multiplied by its weight and its reliability, and summed.
# scripts/build_fusion_weights.py writes this file. It chooses the weights by log loss, on voices that the voice
# sources were refitted without, on simulated silent faces, and on the Javanese videos of
# people 01, 03, 05, 07, 09.

fusion:
  face_network: 1.1
  face_rules: 0.35
  hybrid_rules: 0.4
  voice_model: 1
  voice_rules: 0.1
