format: 2
description: The tables of Rabiei's thesis (University of Udine, 2014), as written.

# Valence and arousal in the tables are these positions, averaged by the emotions' probabilities.
# They follow the usual layout of the circumplex, and are a convention, not a measurement.
emotions:
  anger: {valence: -0.6, arousal: 0.8}
  disgust: {valence: -0.7, arousal: 0.3}
  fear: {valence: -0.6, arousal: 0.7}
  happiness: {valence: 0.8, arousal: 0.5}
  neutral: {valence: 0, arousal: 0}
  sadness: {valence: -0.7, arousal: -0.5}
  surprise: {valence: 0.2, arousal: 0.8}

# A term is 0 at `from` and 1 at `to`. Voice cues count in standard deviations from the person's neutral voice.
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
  right-skewed: {from: 0.25, to: 1.5}
  left-skewed: {from: -0.25, to: -1.5}
  slightly left-skewed: {from: -0.1, to: -0.6, fade_from: -1.5, fade_to: -2.5}
  # For units, which run from 0 to 1.
  present: {from: 0, to: 1}
  absent: {from: 1, to: 0}

fusion:
  voice_rules: 1
  face_rules: 1
  hybrid_rules: 0.5
  voice_model: 0.5
  general_voice_model: 0.2
  face_model: 0.5
  face_network: 1
  # The neural extra's sources, which count only when they are asked for.
  whisper_model: 0.8
  text_encoder: 0.5
  audio_encoder: 0.5
  dual_encoder: 0.5

# A condition that fails takes away the share of a source's say that its weight gives.
reliability:
  voice:
    raw_voiced_s: {from: 0, to: 0.4}

settings:
  # The timeline averages scores over this long.
  smoothing_s: 0.5
  # A change of expression makes a new segment if it lasts this long, and leads by this much probability.
  shortest_segment_s: 0.8
  change_margin: 0.15
  # A recording longer than this may show several emotions, and its verdict is the one that holds most time.
  longest_act_s: 8
  # In such a recording, an emotion that fills more than this share of the time is not rare. What it has beyond that,
  # times the pull, is added to its share of the everyday prior.
  prior_moves_from: 0.25
  prior_pull: 1
  # Where a face is well seen, the prior counts this many times over: a face flickers through more expressions than a voice.
  prior_weight_with_face: 1
  # Beside a trained model, rules add little and have a small weight. Where no model of their side has a say, their
  # weight is at least this.
  rules_alone_weight: 0
  # Beside a trained model, the face rules count this many times over in pictures whose neutral face is given.
  posed_rules_factor: 1
  # Beside a Whisper head, which hears the same sound, the voice model keeps this share of its weight.
  voice_model_beside_whisper: 1
  # A verdict is certain if it is this many times as likely as the next, if the evidence without the prior gives it this
  # many times the chance of a guess, and if some source is at least this reliable.
  certain_odds: 2
  certain_evidence: 1.25
  certain_reliability: 0.5
  # An estimated baseline weighs several guesses at a person's mix of emotions: varied, mostly neutral, or just one or two.
  # "Mostly neutral" means this share of plainly neutral speech, and starts this many log units behind.
  mostly_neutral_share: 0.7
  mostly_neutral_penalty: 1
  # Someone who shows one emotion throughout is still taken to show the others this share of the time.
  stray_emotion_share: 0.02
  # From this many utterances on, a varied mix is likelier than a single emotion.
  varied_from_utterances: 20
  # Voices and microphones are taken to differ this many times as much, in variance, as those in the norms.
  wider_population: 3
  # Where all of a person's utterances seem to show one emotion, the others count this much beside the one being scored.
  held_emotion_weight: 0.7
  # Where the baseline is from the same recording, `loudness` is this share decibels, and the rest vocal effort.
  decibel_share: 0.5
  # The chance that someone who shows an emotion also puts it into words. It is a judgement, not a measurement.
  worded_share: 0.4
