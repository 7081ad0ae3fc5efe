# The log-odds that a table is a detector's. scoring/label_trust.py defines the signs.
command: python training/fit_label_trust.py DATA
data:
  true tables:
    ScanNet's training rooms: 8 of 979 doubted
    ScanNet's tune rooms: 0 of 32 doubted
    REVERIE's training buildings, with estimated sizes: 3 of 47 doubted
  detectors' tables:
    Mask3D in the tune rooms: 32 of 32 doubted
    the same, without doubled boxes: 21 of 32 doubted
    training rooms with labels swapped at random: 152 of 245 doubted
credit: ScanNet (Dai et al.), Mask3D (Schult et al.), REVERIE (Qi et al.), Matterport3D (Chang et al.)
terms: The data is for non-commercial research. This file holds four fitted numbers, and none of the data.
bias: -4.02
weights:
  doubled: 28.1
  split: 32.93
  misfit: 40.19
