# How likely each emotion is taken to be, in percent, before anything is heard or seen. Real time is far more neutral
# than this, but a prior as strong as that would hide most short episodes of emotion. These numbers balance the two
# errors, as docs/methods/ordinary-speech.md measures them. Raise neutral for fewer false alarms and more misses.
prior:
  neutral: 36
  happiness: 17
  anger: 14
  disgust: 11
  fear: 9
  sadness: 8
  surprise: 5
