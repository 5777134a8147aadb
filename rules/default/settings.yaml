format: 2
description: The thesis's units and cues, with signed weights fitted on public corpora.
extends: thesis

# rules/thesis/settings.yaml explains these.
settings:
  prior_weight_with_face: 1.5
  posed_rules_factor: 2
  rules_alone_weight: 0.9
