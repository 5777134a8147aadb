# How much of ordinary time, in percent, each emotion is taken to fill. These are a judgement, not a count.
prior:
  neutral: 80
  happiness: 6
  anger: 5
  sadness: 3
  surprise: 3
  disgust: 1.5
  fear: 1.5
