# Where a table's labels come with a detector's scores, these replace the fitted weights of the same
# names. They are set by hand, from a small grid on two `tune` rooms. judged.yaml explains each entry.
noisy labels:
  kinship: [1.2, 2.5, 2.5, 4.5, 5.5, 6.0, 6.0]
  size: [0.6, 0.2]
  unnamed: [0.4]
  overlaps: [-0.4, -0.2, -0.3, 0.1, 0.2]
  confused: [0.7]
  score: [1.2]
presence with noisy labels:
  kinship: [-0.5, -0.5, 0.5, 0.5, 1.0, 1.5, 1.5, 1.5]
  no noun: [1.2]
  name: [1.8]
  clauses: [1.4, 0.0]
