# Under `--model whisper`. The head and the voice model hear the same sound, so they share one model's weight.
# These gave the least log loss on RAVDESS, ASED and the Javanese clips, none of which trained either.
fusion:
  whisper_model: 0.55
settings:
  voice_model_beside_whisper: 0.4
