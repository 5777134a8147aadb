# Each source's log scores are multiplied by its weight and its reliability, and summed.
# `python -m scripts.fit_fusion_weights` gives the weights of least log loss, on voices that the voice sources were
# refitted without, on photographs, and on the Javanese videos of people 01, 03, 05, 07 and 09. In the order below, they
# are 0.94, 0.44, 0.65, 1.08 and 0.08. The shipped weights were set by hand near these, with that material in view.

fusion:
  face_network: 1.1
  face_rules: 0.35
  hybrid_rules: 0.4
  voice_model: 1
  voice_rules: 0.1
