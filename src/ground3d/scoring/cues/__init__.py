"""Cues: small functions of boxes, from which each relation and trait is weighed.

A cue takes a `Situation` and returns rough log-odds that it holds: above 2 it plainly does, below -2 it plainly does
not. data/judged.yaml says which cues speak for which word.
"""
