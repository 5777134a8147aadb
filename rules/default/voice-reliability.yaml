# When the voice's evidence counts for less. A condition that fails takes away the share that its weight gives.
reliability:
  voice:
    # A word or two says little.
    raw_voiced_s: {from: 0, to: 0.4}
    # In a whisper, or a voice lost in noise, the little pitch that is found is mostly false.
    raw_voiced_share: {from: 0.15, to: 0.35, weight: 0.9}
    # Somebody else is talking too.
    raw_background_share: {from: 0.4, to: 0.15, weight: 0.8}
