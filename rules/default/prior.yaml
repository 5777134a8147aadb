# How likely each emotion is taken to be, in percent, before anything is heard or seen. Real time is far more neutral
# than this, but a prior as strong as that would hide most short episodes of emotion. These numbers balance the two
# errors, as docs/methods/ordinary-speech.md measures them. Raise neutral for fewer false alarms and more misses.
prior:
  neutral: 32
  happiness: 18
  anger: 15
  disgust: 13
  fear: 11
  sadness: 6
  surprise: 5

settings:
  # A quarter of a meeting can sound sad by mistake.
  prior_moves_from: 0.4
