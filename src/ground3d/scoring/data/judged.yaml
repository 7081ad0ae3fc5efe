# The scorer's weights as set by judgement. `ground3d fit` starts from these, and stays near them where data is scarce.
version: 1
weights:
  # How well a noun fits an object.
  #   kinship    how noun and label match: shared word, alike, sibling, broader, narrower, synonym, same
  #   alias      the label fits another noun that was used for the same object
  #   ruled out  the label is one that the object is said not to be
  #   anchor     the label fits an anchor, which the parser may have taken the target for
  #   plural     the label is a plural, like "doors", and the noun is one too; or is not
  #   called     people have called objects with this label by this noun
  #   size       the box has the usual size of such a thing, where the label differs and where it agrees
  #   unnamed    the label is "object" or the like
  #   structure  a wall, floor or ceiling that was not asked for
  #   overlaps   boxes in the same place agree; they disagree; it is part of a box that agrees; such boxes are parts of
  #              it; a box in the same place agrees where this one does not
  #   confused   a detector has given this label to such things
  #   score      the log of the detector's score for the noun
  exact labels:
    kinship: [2, 4, 4.5, 6, 7.5, 8.5, 9]
    alias: [1.5]
    ruled out: [-5]
    anchor: [1.5]
    plural: [0.5, -0.7]
    called: [1]
    size: [0.7, 0]
    unnamed: [1.5]
    structure: [-3]
  noisy labels:
    kinship: [1.5, 2.5, 3, 4, 4.5, 5, 5]
    alias: [1]
    ruled out: [-3]
    anchor: [0.5]
    plural: [0.3, -0.3]
    called: [0.5]
    size: [1, 0.7]
    unnamed: [1.5]
    structure: [-3]
    overlaps: [-0.7, -0.3, -0.3, -0.3, 0]
    confused: [1.5]
    score: [1]
  # For a noun that no label stands for, these weigh the log-odds, from an object's embedding, that it is such a thing.
  #   embedding  in the object's score
  #   presence   a bias and a weight, for the probability that the room has one; a fair fit is only worth a question
  open nouns:
    embedding: [0.7]
    presence: [0.3, 0.4]

  # Features of a clause as a whole. Each weight is the log of a factor on the clause's term.
  manner:
    negated: [-0.3]
    doubtful relation: [-0.8]
    doubtful trait: [-0.8]
    ordinal: [0]
    noisy labels: [-0.1]
    anchor is only alike: [-0.3]
    anchor is absent: [-1]
    one of many: [-0.15]
    viewpoint is stated: [0.1]

  # Added to an anchor's own score: weights on its noun score, on its clause scores, and on its log volume.
  anchor:
    merit: [0, 0, 0.3]

  # The log-odds of each of the speaker's eight headings. Eleven weights say how an object looks from there:
  #   a wall is behind it; there is room to stand; it lies outwards from mid-room; it is broadside on; it is broadside
  #   with a wall behind; it is a bed or the like, end on; it is a seat, whose user looks this way; what lies on it is
  #   at the far side; its seats are at the near side; it lies at the far side of what carries it; furniture is in the
  #   speaker's place.
  # Where there are twelve, one more comes first. For a kind it is that they stand side by side, and for a stated
  # viewpoint that the heading leads from the named object to the candidate.
  view:
    diagonal: [-1]
    from the robot: [8]
    of the object alone: [0.7, 1, 0.7, 0.3, 0.3, 0.5, 0.3, 0.3, 0.3, 0.5, -0.3]
    of its kind: [1.5, 0.7, 1, 0.7, 0.3, 0.3, 0.5, 0.3, 0.3, 0.3, 0.5, -0.3]
    of the object, sideways: [0.7, 0.7, 0.7, 0.3, 0.3, 0.3, 0.3, 0.3, 0.3, 0.3, -0.3]
    of the anchor, sideways: [1, 1.5, 0.7, 0.5, 0.5, 1, 0.3, 0.7, 0.7, 0.5, -0.3]
    of the object, in depth: [0, 0, 0, 0.3, 0, 0, 0, 0, 0, 0, 0]
    of the anchor, in depth: [1, 1.5, 0.7, 0.5, 0.5, 1, -1, 0.7, 0.7, 0.5, 0]
    facing: [-0.5, 1.5, 2, 1.5, 1, 0.5, 2, 0, 1, 0.7, 0.7, -0.3]
    standing: [2, -0.5, -1, -1, 0.5, 0, 0, 0, 0, 0, 0, 0]
    using: [0.5, -1.5, -2, -1, 0, 0, 1, 1.5, -1, 0, 0, 0]

  # Whether the object is in the room at all, in log-odds.
  #   kinship    of the noun and the best candidate's label, from none to same
  #   no noun    as in "the red one"
  #   name       the best candidate's score from the noun alone
  #   clauses    how far the clauses hold of it: on average, and the worst
  presence with exact labels:
    kinship: [-4, -3, -1.5, -1, 0.5, 2.5, 4, 4]
    no noun: [1]
    name: [0]
    clauses: [1.5, 1.5]
  presence with noisy labels:
    kinship: [-2.5, -2, -0.5, 0, 1, 2.5, 3, 3]
    no noun: [1]
    name: [0]
    clauses: [1, 1]

  # Each remaining section is a word of language/data/, or several that share their weights. Its entries are cues, from
  # cues/, and the first is what the word chiefly means. A cue has up to four weights: for holding; against failing
  # badly; for ranking first among its kind; for ranking first among those that also fit the other clauses. `doubt` is
  # the log-weight of the hypothesis in which the clause is simply wrong.
  near: {close: [2, 1, 0.7, 0.7], centres_close: [1, 0.5, 0.5], touching: [0, 0], level: [0], doubt: [-1]}
  beside:
    {close: [2, 1, 0.7, 0.5], touching: [1, 0.3], centres_close: [0.5, 0.5, 0.3], level: [0.5], stacked: [-0.5],
     same_wall: [0.3], doubt: [-1]}
  nearest: {close: [0.5, 0.7, 2, 1.5], centres_close: [0.5, 0.7, 2, 1], doubt: [-0.5]}
  farthest: {distant: [0.5, 0.7, 2, 1.5], centres_distant: [0.5, 0.7, 2, 1], doubt: [0]}
  at among:
    {close: [2, 1, 0.5, 0.3], touching: [1, 0.5], centres_close: [0.5, 0.5, 0.3], stacked: [0.5], doubt: [-1]}
  "on":
    {resting: [2, 0.5, 0.3], close: [1, 1, 0.3, 0.3], stacked: [1, 0], higher: [0.5, 0.3], inside: [0], doubt: [-1]}
  holds: {bearing: [2, 0.5, 0.3], close: [1, 1, 0.3, 0.3], stacked: [1, 0], lower: [0.5, 0.3], doubt: [-1]}
  in: {close: [1.5, 1, 0.5, 0.3], inside: [1.5, 0], stacked: [0.5], centres_close: [0.5, 0.5], doubt: [-1]}
  within: {in_area: [5, 2], doubt: [-3]}
  with:
    {close: [1.5, 1, 0.5, 0.3], bearing: [1, 0.2], enclosing: [0.5], stacked: [0.5], centres_close: [0.3, 0.3, 0.3],
     doubt: [-1]}
  above:
    {over: [2, 0.7, 0.5, 0.3], stacked: [1, 0], higher: [0.5, 0.7], centres_close: [0.5, 0.5, 0.5], doubt: [-1]}
  under:
    {under: [2, 0.7, 0.5, 0.3], stacked: [1, 0], lower: [0.5, 0.7], centres_close: [0.5, 0.5, 0.5], doubt: [-1]}
  between:
    {flanked: [2, 0.7, 0.5, 0.3], on_the_way: [1.5, 0.7, 0.5], close_to_both: [1.5, 0.7, 0.3], doubt: [-1]}
  across:
    {in_line: [1.5, 0.3, 0.3], opposite_wall: [1, 0.2], same_wall: [-1.5], touching: [-1], distant: [0, 0, 0.3],
     turned_to: [0.5], doubt: [-1]}
  in_line: {same_wall: [2, 0.5, 0.5], in_line: [1, 0.3], close: [0.5, 0.3, 0.3], doubt: [-1]}
  facing: {turned_to: [1.5, 0.3, 0.3], in_line: [1, 0.3], close: [0.3, 0.3, 0.3], same_wall: [-0.5], doubt: [-1]}
  backing: {turned_from: [1.5, 0.3, 0.3], close: [0.5, 0.3], doubt: [-0.5]}
  middle_of: {at_middle: [2, 0.5, 0.7, 0.5], close: [1.5, 1], doubt: [-1]}
  end_of: {close: [1.5, 1], at_end: [2, 0.5, 0.5, 0.3], at_middle: [-0.5], doubt: [-1]}
  head_of: {close: [1.5, 1], at_end: [1.5, 0.3], at_wall_end: [1, 0.3], doubt: [-1]}
  foot_of: {close: [1.5, 1], at_end: [1, 0.3], at_free_end: [2, 0.5, 0.3], doubt: [-1]}
  corner_of: {close: [1.5, 1], at_corner: [1.5, 0.5, 0.5], by_two_walls: [0.5], doubt: [-1]}
  left_of right_of:
    {to_the_side: [2.5, 0.7, 0.3, 0.3], past_the_side: [0.5, 0], abreast: [0.5, 0.2], close: [1.5, 0.7, 0.3],
     centres_close: [0.3, 0.3], sidemost: [0.3, 0, 0], level: [0.3], doubt: [-0.5]}
  left_part right_part:
    {to_the_side: [2.5, 0.7, 0.3], sidemost: [0.5, 0, 0.5, 0.5], close: [1.5, 0.7, 0.3], past_the_side: [0],
     doubt: [-0.5]}
  in_front:
    {to_the_front: [1.5, 0.4, 0.3], in_file: [1, 0.3], close: [1.5, 0.7, 0.5, 0.3], centres_close: [0.5, 0.3],
     doubt: [-0.5]}
  behind:
    {to_the_back: [1.5, 0.4, 0.3], in_file: [1, 0.3], close: [1.5, 0.7, 0.5, 0.3], centres_close: [0.5, 0.3],
     doubt: [-0.5]}
  north_of south_of east_of west_of: {compass_of_anchor: [1.5, 0.3], close: [1.5, 0.7, 0.3], doubt: [-0.5]}

  left right: {sidemost: [2, 0.3, 1, 1.5], side_of_room: [0.5, 0], doubt: [-0.5]}
  leftmost rightmost: {sidemost: [1.5, 0.3, 1.5, 2], side_of_room: [0.5, 0], outermost: [0.5], doubt: [-0.5]}
  front: {frontmost: [1, 0.2, 0.5, 0.5], off_walls: [0.3, 0], doubt: [0]}
  back: {backmost: [1, 0.2, 0.5, 0.5], by_wall: [0.3, 0], doubt: [0]}
  north south east west: {compass_of_room: [1.5, 0.3, 0.5, 0.5], doubt: [-0.5]}
  your_left your_right your_front your_back: {around_robot: [4, 1, 0.5, 0.5], near_robot: [0.5, 0.2], doubt: [-2]}
  closest: {near_robot: [0.5, 0.5, 3, 4], doubt: [-2]}
  remotest: {far_from_robot: [0.5, 0.5, 3, 4], doubt: [-2]}
  high: {highest: [1.5, 0.3, 1, 1], raised: [0.5, 0.2], backmost: [0.3, 0, 0.2], doubt: [-0.5]}
  low: {lowest: [1.5, 0.3, 1, 1], sunken: [0.5, 0.2], frontmost: [0.3, 0, 0.2], doubt: [-0.5]}
  middle: {amid_peers: [2, 0.2, 0.5], central: [0.5, 0.3, 0.7, 0.5], mid_room: [0.5, 0.2], doubt: [-0.5]}
  end: {outermost: [1.5, 0.2], from_row_end: [0, 0, 0.5, 0.5], central: [-0.5], doubt: [-0.5]}
  corner: {by_two_walls: [2, 0.5, 0.7, 0.5], in_room_corner: [1, 0.3, 0.5], by_wall: [0.3], doubt: [-0.5]}
  mid_room: {mid_room: [2, 0.5, 0.7, 0.7], off_walls: [1, 0.2, 0.3], doubt: [-0.5]}
  at_wall: {by_wall: [1.5, 0.5, 0.5, 0.5], grounded: [0], doubt: [-0.5]}
  on_floor: {grounded: [2.5, 0.7], lowest: [0.3, 0, 0.5, 0.3], doubt: [-0.5]}
  mounted: {by_wall: [1, 0.3], grounded: [-1.5], doubt: [-1]}
  alone: {on_its_own: [1.5, 0.3, 0.7, 0.5], off_table: [0.5], doubt: [-0.5]}
  grouped: {in_company: [1.5, 0.5], doubt: [-0.5]}
  tucked: {tucked_in: [1, 0.2, 0.5, 0.5], at_table: [1, 0.3], doubt: [-0.5]}
  untucked: {pulled_out: [1, 0.2, 0.5, 0.5], off_table: [0.7, 0, 0.5], doubt: [-0.5]}
  empty: {bare: [1.5, 0.3, 0.7], doubt: [-0.5]}
  cluttered: {laden: [1.5, 0.3, 0.7], doubt: [-0.5]}
  open: {thick: [0.7, 0, 0.5], by_wall: [0], doubt: [-0.5]}
  closed: {thin: [0.7, 0, 0.5], by_wall: [0.3], doubt: [-0.5]}

  large: {bulky: [1, 0.2, 0.5, 0.3], long: [1, 0.2, 0.5], doubt: [-0.5]}
  larger: {bulky: [1, 0.2, 1.5, 1], long: [1, 0.2, 1], tall: [0.3], doubt: [-0.5]}
  small: {slight: [1, 0.2, 0.5, 0.3], narrow: [1, 0.2, 0.5], doubt: [-0.5]}
  smaller: {slight: [1, 0.2, 1.5, 1], narrow: [1, 0.2, 1], squat: [0.3], doubt: [-0.5]}
  tall: {tall: [2, 0.3, 1, 1], highest: [0.5], doubt: [-0.5]}
  short: {squat: [1.5, 0.2, 1, 0.7], narrow: [0.7, 0, 0.5], doubt: [-0.5]}
  long: {long: [1.5, 0.3, 1, 0.7], elongated: [0.7], doubt: [-0.5]}
  wide: {long: [1.5, 0.2, 1, 0.5], thick: [0.5], doubt: [-0.5]}
  narrow: {narrow: [1, 0.2, 0.7, 0.5], thin: [1, 0, 0.5], doubt: [-0.5]}
  round square: {even_sided: [2, 0.5, 0.5], doubt: [-0.5]}
  oblong: {elongated: [1.5, 0.3, 0.5], doubt: [-0.5]}
  black: {dim: [1.5, 0.4, 1, 0.5], neutral: [1, 0.3], doubt: [-0.5]}
  white: {bright: [1.5, 0.4, 1, 0.5], neutral: [1, 0.3], doubt: [-0.5]}
  grey: {neutral: [1.5, 0.4, 0.5], shade: [1, 0.3], doubt: [-0.5]}
  brown wooden beige: {hue: [1.5, 0.4, 0.5, 0.3], shade: [1, 0.3, 0.3], doubt: [-0.5]}
  red orange yellow green teal blue purple pink: {hue: [2.5, 0.5, 1.5, 0.7], shade: [0.5, 0.2], doubt: [-0.5]}
  dark: {dim: [1, 0.3, 1, 0.7], doubt: [-0.5]}
  light: {bright: [1, 0.3, 1, 0.7], doubt: [-0.5]}
  colorful: {vivid: [1, 0.2, 0.7], doubt: [-0.5]}
  measures distance_from your_distance: {as_measured: [3, 2.5], just_as_measured: [2, 0.3], doubt: [-4]}
  # All of a mention's words of appearance together, where the scene has embeddings: "light blue leather".
  appearance: {resembles: [0.7, 0.2], resembles_most: [1, 0.2, 0.7, 0.3], doubt: [-0.5]}
