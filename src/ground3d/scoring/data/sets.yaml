# The log-odds that an object fits a description. scoring/sets.py defines the features.
command: python training/fit_sets.py DATA
data: 887 sentences in 8 rooms (multi3drefer_tune.json, beacon3d_tune.json)
terms: ScanNet allows only non-commercial research, and ScanRefer is CC BY-NC-SA. The data is that of
  ScanNet (Dai et al.), Multi3DRefer (Zhang et al.), which extends ScanRefer, and Beacon3D (Apache-2.0).
weights:
  bias: 0.51
  noun, against the best: 0.64
  clauses, against the best: 0.61
  share of the probability: 0.41
  label is not quite it: -0.09
  an anchor is missing: -0.65
  presence: 0.41
  false clauses: -0.31
  runner-up, with no clause: -0.5
  runner-up, by clauses said: -0.27
  label is a broader word: 0.27
  runner-up to a superlative: -0.6
  runner-up of the same label: -0.44
