format: 2
description: The thesis's units and cues, with signed weights fitted on public corpora.
extends: thesis
