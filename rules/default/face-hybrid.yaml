# The face's side of the hybrid rules. Each asks for the brows and for further signs of its emotion, or for a smile.
# The thesis's columns would also be met by talk: an open mouth with teeth is its happy face.

units:
  - id: happy face
    when:
      lip corners raised: {from: 0.1, to: 0.4}

  - id: surprised face
    when:
      all:
        outer brows raised: {from: 0.05, to: 0.35}
        any: {eyes widened: {from: 0.1, to: 0.4}, mouth held open: {from: 0.1, to: 0.4}}

  - id: angry face
    note: A smile narrows the eyes and thins the lips too, so it rules this out.
    when:
      all:
        inner brows lowered: {from: 0.05, to: 0.3}
        any: {lower lids tensed: {from: 0.1, to: 0.4}, lips thinned: {from: 0.1, to: 0.4}, eyes widened: {from: 0.1, to: 0.4}}
        lip corners raised: {from: 0.4, to: 0.1}

  - id: fearful face
    note: Raised brows and wide eyes alone are surprise.
    when:
      all:
        brows slanted up inward: {from: 0.05, to: 0.35}
        eyes widened: {from: 0.05, to: 0.35}
        any: {brows drawn together: {from: 0.1, to: 0.5}, lips stretched sideways: {from: 0.1, to: 0.4}}

  - id: sad face
    when:
      all:
        brows slanted up inward: {from: 0.05, to: 0.35}
        any: {lip corners lowered: {from: 0.05, to: 0.35}, upper lids drooping: {from: 0.1, to: 0.4}}
        lip corners raised: {from: 0.2, to: 0}
