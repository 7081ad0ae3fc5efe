# How a relation's meaning shifts with its position in the sentence.

# With no object after it: "the one behind", "the closest chair".
alone:
  nearest: closest
  farthest: remotest
  in_front: front
  behind: back
  above: high
  under: low
  between: middle

# With an object after the noun: "the closest chair to the door".
with an object:
  closest: nearest
  remotest: farthest

# With the speaker as its object: "behind you". Any other relation is "closest".
of the speaker:
  farthest: remotest
  across: remotest
  backing: remotest
  behind: your_back
  in_front: your_front

# Contact with a part of the room: "on the floor".
against:
  floor: on_floor
  ceiling: high
  wall: at_wall

# Said of the other object: "there is a lamp on it".
reversed:
  on: holds
  holds: on
  in: with
  at: with
  with: near
  among: near
  nearest: near
  under: above
  above: under
  left_of: right_of
  right_of: left_of
  left_part: right_of
  right_part: left_of
  in_front: behind
  behind: in_front
  between: beside
  middle_of: with
  end_of: with
  corner_of: with
  head_of: near
  foot_of: near
  facing: near
  backing: near

# A side before "of" and an object: "at the foot of the bed".
of:
  left: left_of
  leftmost: left_part
  right: right_of
  rightmost: right_part
  front: in_front
  back: behind
  high: on
  low: in
  middle: middle_of
  end: end_of
  head: head_of
  foot: foot_of
  corner: corner_of
  side: beside
  north: north_of
  south: south_of
  east: east_of
  west: west_of

# Where the robot's pose is unknown, so is the speaker's.
without a robot:
  your_left: left
  your_right: right
  your_front: front
  your_back: back
  closest: front
  remotest: back
