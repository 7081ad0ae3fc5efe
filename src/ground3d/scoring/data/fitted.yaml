# Written by `ground3d fit`. judged.yaml, which comes with ground3d, explains every entry.
version: 3
fitted_on: 8261 commands in 572 rooms (nr3d_tune.csv, nr3d_train.csv, scanrefer_tune.json, scanrefer_train.json, sr3d_tune.csv)
terms: ScanNet allows only non-commercial research, and ScanRefer is CC BY-NC-SA. The data is that of ScanNet (Dai et al.),
  ReferIt3D (Achlioptas et al.), ScanRefer (Chen et al.), SeeGround and Mask3D (Schult et al.).
command: python training/fit_scorer.py DATA
reranker: reranker.safetensors
weights:
  exact labels:
    kinship: [2.71, 3.2, 4.37, 5.37, 6.46, 7.17, 8.56]
    alias: [1.7]
    ruled out: [-5.0]
    anchor: [2.63]
    plural: [2.48, -1.21]
    called: [0.07]
    size: [0.2, 0.0]
    unnamed: [0.75]
    structure: [-3.21]
  noisy labels:
    kinship: [1.17, 1.44, 1.43, 2.17, 2.91, 3.32, 3.71]
    alias: [1.44]
    ruled out: [-3.0]
    anchor: [0.02]
    plural: [0.3, -0.3]
    called: [-0.22]
    size: [1.19, 0.86]
    unnamed: [0.43]
    structure: [-2.26]
    overlaps: [-0.39, -0.65, -0.09, 0.09, 0.2]
    confused: [0.74]
    score: [1.0]
  manner:
    negated: [-0.27]
    doubtful relation: [-0.64]
    doubtful trait: [-0.73]
    ordinal: [1.1]
    noisy labels: [-0.08]
    anchor is only alike: [-0.3]
    anchor is absent: [-0.84]
    one of many: [-0.24]
    viewpoint is stated: [0.34]
  anchor:
    merit: [0.48, 0.28, 1.13]
  view:
    diagonal: [-1.92]
    from the robot: [8.0]
    of the object alone: [1.54, 1.39, 0.34, 0.24, -0.42, 0.53, 0.5, 0.55, 0.11, -0.54, -1.01]
    of its kind: [0.1, 0.96, 1.24, 1.17, 0.89, 0.22, 0.45, 1.0, 0.45, 0.39, 1.03, -0.73]
    of the object, sideways: [1.21, -0.23, 0.12, 0.58, -0.19, 0.28, -0.15, 0.0, 0.03, -0.33, -0.43]
    of the anchor, sideways: [1.08, 1.43, 1.3, 0.29, 1.32, 1.28, 0.39, 0.51, 0.97, 0.34, -0.88]
    of the object, in depth: [0.69, -0.03, 0.34, 0.81, 0.21, 0.02, -0.82, 0.27, -0.44, 0.78, -0.29]
    of the anchor, in depth: [1.31, 1.21, 1.45, 1.11, 0.86, 1.47, -0.7, 0.89, 0.69, 0.55, -0.75]
    facing: [-1.12, 0.79, 0.99, 0.49, 1.66, 0.57, 1.94, -0.63, 1.07, 0.18, 0.95, -0.04]
    standing: [1.99, -0.36, -0.99, -0.89, 1.04, 0.08, 0.03, -0.03, 0.17, 0.47, 0.01, 0.15]
    using: [0.58, -1.56, -2.06, -1.15, 0.06, 0.0, 1.0, 1.56, -0.98, 0.0, 0.0, -0.05]
  presence with exact labels:
    kinship: [-3.27, -2.5, -1.5, -1.26, 0.75, 1.36, 3.77, 3.05]
    no noun: [1.21]
    name: [-0.19]
    clauses: [1.43, 0.69]
  presence with noisy labels:
    kinship: [0.33, -1.45, 0.58, 0.61, 1.77, 1.77, 1.99, 2.08]
    no noun: [1.22]
    name: [0.37]
    clauses: [1.39, -0.04]
  near:
    close: [1.44, 0.96, 0.84, 1.54]
    centres_close: [-0.63, -0.02, 1.39]
    touching: [-0.47, -0.39]
    level: [0.12]
    doubt: [-1.12]
  beside:
    close: [2.38, 1.15, -0.17, 0.28]
    touching: [0.87, 0.04]
    centres_close: [0.81, 0.7, 0.79]
    level: [0.87]
    stacked: [-1.0]
    same_wall: [0.64]
    doubt: [-1.39]
  nearest:
    close: [0.3, 0.64, 1.43, 1.21]
    centres_close: [-0.74, -0.17, 1.19, 0.49]
    doubt: [-1.17]
  farthest:
    distant: [-0.31, 0.99, 1.53, 1.31]
    centres_distant: [-0.14, -0.48, 1.29, 0.6]
    doubt: [-0.97]
  at among:
    close: [1.93, 0.93, 0.33, 0.34]
    touching: [0.93, 0.39]
    centres_close: [0.73, 0.68, 0.28]
    stacked: [0.04]
    doubt: [-0.96]
  'on':
    resting: [1.89, 1.01, 0.54]
    close: [0.67, 1.02, 0.32, 0.59]
    stacked: [1.5, 0.65]
    higher: [-0.2, 0.38]
    inside: [-0.98]
    doubt: [-0.64]
  holds:
    bearing: [1.87, 0.61, 0.05]
    close: [0.68, 0.98, -0.08, -0.01]
    stacked: [1.07, 0.57]
    lower: [0.39, 0.36]
    doubt: [-0.67]
  in:
    close: [1.61, 1.22, 0.4, 0.39]
    inside: [1.73, -0.36]
    stacked: [0.72]
    centres_close: [0.35, 0.36]
    doubt: [-0.98]
  with:
    close: [1.51, 1.29, 0.06, -0.14]
    bearing: [0.76, -0.08]
    enclosing: [0.77]
    stacked: [0.61]
    centres_close: [0.16, 0.32, 0.2]
    doubt: [-0.78]
  above:
    over: [2.51, 0.76, 0.53, 0.28]
    stacked: [1.73, 0.94]
    higher: [1.14, 1.05]
    centres_close: [0.02, -0.16, 0.57]
    doubt: [-1.28]
  under:
    under: [2.16, 0.88, 0.09, 0.38]
    stacked: [1.03, 0.47]
    lower: [0.21, -0.05]
    centres_close: [0.7, 0.24, 0.09]
    doubt: [-1.54]
  between:
    flanked: [1.68, 0.94, 0.67, 0.59]
    on_the_way: [1.28, 1.16, 0.76]
    close_to_both: [1.51, 0.24, 0.14]
    doubt: [-0.7]
  across:
    in_line: [2.07, 0.92, 0.5]
    opposite_wall: [0.69, -0.16]
    same_wall: [-1.6]
    touching: [-1.07]
    distant: [-0.31, -0.15, 0.63]
    turned_to: [0.66]
    doubt: [-1.08]
  in_line:
    same_wall: [1.87, 0.33, 0.87]
    in_line: [1.02, 0.29]
    close: [0.82, 0.54, 1.12]
    doubt: [-1.12]
  facing:
    turned_to: [1.2, -0.09, 0.17]
    in_line: [1.02, 0.42]
    close: [0.71, 0.67, 0.69]
    same_wall: [-0.75]
    doubt: [-0.99]
  backing:
    turned_from: [1.41, -0.19, 0.24]
    close: [0.88, 0.65]
    doubt: [-0.55]
  middle_of:
    at_middle: [2.37, 0.82, 1.15, 0.95]
    close: [1.61, 1.04]
    doubt: [-1.01]
  end_of:
    close: [1.42, 1.19]
    at_end: [2.01, 0.64, 0.2, 0.11]
    at_middle: [-0.45]
    doubt: [-0.65]
  head_of:
    close: [2.22, 1.57]
    at_end: [1.94, 0.4]
    at_wall_end: [0.76, -0.45]
    doubt: [-1.26]
  foot_of:
    close: [1.49, 1.19]
    at_end: [1.13, 0.46]
    at_free_end: [1.87, 0.42, 0.28]
    doubt: [-0.98]
  corner_of:
    close: [1.08, 0.98]
    at_corner: [1.5, 0.84, 0.18]
    by_two_walls: [0.19]
    doubt: [-0.56]
  left_of right_of:
    to_the_side: [2.06, 0.95, 0.86, 0.82]
    past_the_side: [0.77, 0.79]
    abreast: [0.83, 0.92]
    close: [2.3, 1.18, 0.16]
    centres_close: [0.41, 0.08]
    sidemost: [-0.3, 0.0, -0.19]
    level: [0.72]
    doubt: [-0.09]
  left_part right_part:
    to_the_side: [2.77, 0.47, 0.98]
    sidemost: [0.53, 0.0, -0.02, 0.16]
    close: [2.02, 1.11, 0.21]
    past_the_side: [-0.6]
    doubt: [-0.62]
  in_front:
    to_the_front: [1.97, 1.05, 0.71]
    in_file: [1.33, 0.74]
    close: [1.56, 0.41, 0.51, 0.42]
    centres_close: [0.69, 0.17]
    doubt: [-0.36]
  behind:
    to_the_back: [1.91, 1.09, 0.76]
    in_file: [1.92, 1.1]
    close: [1.17, 0.68, 0.24, 0.21]
    centres_close: [0.16, 0.1]
    doubt: [-0.49]
  north_of south_of east_of west_of:
    compass_of_anchor: [0.46, -0.33]
    close: [1.28, 0.68, 0.6]
    doubt: [-0.37]
  left right:
    sidemost: [1.28, 0.29, 0.17, 1.17]
    side_of_room: [-0.21, 0.79]
    doubt: [-1.82]
  leftmost rightmost:
    sidemost: [1.69, 0.45, 0.73, 1.69]
    side_of_room: [0.28, -0.21]
    outermost: [0.07]
    doubt: [-0.54]
  front:
    frontmost: [0.37, 0.07, -0.02, 0.32]
    off_walls: [0.76, 0.65]
    doubt: [-0.42]
  back:
    backmost: [1.53, 0.66, 0.69, 1.02]
    by_wall: [0.37, -0.39]
    doubt: [-0.38]
  north south east west:
    compass_of_room: [1.11, 0.05, 0.22, 0.0]
    doubt: [-0.4]
  your_left your_right your_front your_back:
    around_robot: [4.0, 1.0, 0.5, 0.5]
    near_robot: [0.5, 0.2]
    doubt: [-2.0]
  closest:
    near_robot: [0.5, 0.5, 3.0, 4.0]
    doubt: [-2.0]
  remotest:
    far_from_robot: [0.5, 0.5, 3.0, 4.0]
    doubt: [-2.0]
  high:
    highest: [1.8, 0.63, 0.69, 0.75]
    raised: [1.12, 0.3]
    backmost: [0.43, 0.31, -0.8]
    doubt: [-0.65]
  low:
    lowest: [1.39, 0.42, 0.51, 0.6]
    sunken: [0.39, 0.09]
    frontmost: [0.02, 0.29, -0.87]
    doubt: [-0.94]
  middle:
    amid_peers: [2.36, 0.61, 0.97]
    central: [0.64, 0.02, 0.47, 0.37]
    mid_room: [0.68, 0.54]
    doubt: [-0.54]
  end:
    outermost: [0.89, -0.79]
    from_row_end: [-0.23, -0.03, 0.1, -0.06]
    central: [0.01]
    doubt: [-0.51]
  corner:
    by_two_walls: [1.16, -0.17, 0.66, 0.16]
    in_room_corner: [0.89, 0.73, 1.4]
    by_wall: [0.23]
    doubt: [-0.74]
  mid_room:
    mid_room: [2.24, 0.82, 0.4, 0.54]
    off_walls: [0.85, 0.16, 0.33]
    doubt: [-0.71]
  at_wall:
    by_wall: [1.41, 0.74, 0.76, 0.28]
    grounded: [0.03]
    doubt: [-0.73]
  on_floor:
    grounded: [2.04, 0.26]
    lowest: [1.0, 0.69, 0.33, 0.43]
    doubt: [-0.7]
  mounted:
    by_wall: [1.45, 0.28]
    grounded: [-2.47]
    doubt: [-1.57]
  alone:
    on_its_own: [1.45, 0.53, 0.67, 0.31]
    off_table: [1.36]
    doubt: [-0.55]
  grouped:
    in_company: [1.53, 0.57]
    doubt: [-0.57]
  tucked:
    tucked_in: [1.08, 0.27, 0.69, 0.69]
    at_table: [1.08, 0.35]
    doubt: [-0.55]
  untucked:
    pulled_out: [1.15, 0.39, 0.32, 0.39]
    off_table: [0.32, -0.64, 0.27]
    doubt: [-0.54]
  empty:
    bare: [1.61, 0.31, 0.73]
    doubt: [-0.51]
  cluttered:
    laden: [1.49, 0.33, 0.96]
    doubt: [-0.59]
  open:
    thick: [0.59, 0.25, 0.45]
    by_wall: [0.39]
    doubt: [-0.56]
  closed:
    thin: [1.63, 0.7, 0.74]
    by_wall: [0.24]
    doubt: [-0.75]
  large:
    bulky: [1.11, -0.39, 0.76, 0.84]
    long: [0.8, 0.35, -0.29]
    doubt: [-0.41]
  larger:
    bulky: [0.52, -0.32, 0.9, 0.56]
    long: [1.03, 0.39, 0.93]
    tall: [0.56]
    doubt: [-0.45]
  small:
    slight: [0.9, 0.2, 0.13, 0.34]
    narrow: [0.78, 0.4, 0.12]
    doubt: [-0.41]
  smaller:
    slight: [0.84, -0.35, 1.2, 0.67]
    narrow: [1.09, 0.09, 0.46]
    squat: [-0.02]
    doubt: [-0.49]
  tall:
    tall: [2.26, -0.06, 0.56, 0.9]
    highest: [1.16]
    doubt: [-0.62]
  short:
    squat: [1.34, 0.15, 0.99, 0.71]
    narrow: [0.36, -0.42, 0.31]
    doubt: [-0.5]
  long:
    long: [1.4, 0.09, 0.43, 0.29]
    elongated: [1.16]
    doubt: [-0.53]
  wide:
    long: [1.53, 0.32, 0.75, 0.24]
    thick: [1.59]
    doubt: [-0.6]
  narrow:
    narrow: [0.89, 0.12, 0.9, 0.7]
    thin: [0.86, -0.34, 0.34]
    doubt: [-0.51]
  round square:
    even_sided: [2.13, 0.75, -0.21]
    doubt: [-0.82]
  oblong:
    elongated: [1.76, 0.33, -0.05]
    doubt: [-0.51]
  black:
    dim: [1.9, 0.75, 0.42, 0.36]
    neutral: [1.35, 0.53]
    doubt: [-0.68]
  white:
    bright: [1.46, 0.52, 0.7, 0.16]
    neutral: [0.75, 0.0]
    doubt: [-0.62]
  grey:
    neutral: [1.6, 0.44, -0.43]
    shade: [1.9, 0.93]
    doubt: [-0.76]
  brown wooden beige:
    hue: [1.58, 0.59, 0.45, 0.18]
    shade: [0.43, 0.11, -0.12]
    doubt: [-0.51]
  red orange yellow green teal blue purple pink:
    hue: [2.6, 0.81, 0.96, 0.48]
    shade: [1.03, 0.39]
    doubt: [-1.0]
  dark:
    dim: [1.37, 0.59, 0.82, 0.71]
    doubt: [-0.58]
  light:
    bright: [0.97, 0.24, 1.09, 0.66]
    doubt: [-0.5]
  colorful:
    vivid: [0.97, 0.18, 0.71]
    doubt: [-0.5]
sizes:
  alarm: [-1.65, -2.17, -1.62, 1.9, 0.22, 0.3, 0.28, 0.4]
  armchair: [-0.0, -0.1, -0.14, 0.51, 0.17, 0.18, 0.13, 0.12]
  backpack: [-0.69, -0.85, -0.88, 0.48, 0.15, 0.16, 0.28, 0.29]
  bag: [-0.83, -1.13, -0.93, 0.58, 0.29, 0.33, 0.38, 0.43]
  ball: [-0.96, -1.09, -1.1, 0.65, 0.35, 0.35, 0.39, 0.56]
  bar: [-0.36, -1.72, -1.25, 0.93, 0.77, 0.68, 0.81, 0.24]
  basket: [-0.76, -1.11, -1.03, 0.92, 0.31, 0.5, 0.32, 0.7]
  bathroom cabinet: [0.26, -0.57, -0.13, 0.51, 0.33, 0.31, 0.27, 0.18]
  bathroom counter: [0.77, -0.33, -0.8, 0.88, 0.42, 0.24, 0.32, 0.23]
  bathroom stall: [0.34, -0.11, 0.48, 0.87, 0.44, 0.63, 0.37, 0.23]
  bathroom stall door: [-0.27, -1.29, 0.33, 0.95, 0.23, 0.41, 0.24, 0.18]
  bathtub: [0.4, -0.2, -0.58, 0.32, 0.14, 0.25, 0.25, 0.17]
  bed: [0.8, 0.42, 0.18, 0.66, 0.14, 0.27, 0.31, 0.19]
  bench: [0.17, -0.61, -0.74, 0.39, 0.47, 0.4, 0.32, 0.15]
  bicycle: [0.14, -0.67, -0.19, 0.63, 0.58, 0.42, 0.39, 0.24]
  bin: [-0.68, -1.0, -0.78, 0.49, 0.22, 0.26, 0.36, 0.38]
  blackboard: [1.09, -1.49, 0.1, 1.5, 0.3, 0.38, 0.36, 0.25]
  blanket: [0.09, -0.29, -0.85, 0.74, 0.39, 0.32, 0.32, 0.34]
  blind: [0.57, -0.81, 0.25, 1.54, 0.83, 0.55, 0.28, 0.35]
  board: [0.09, -1.39, -0.01, 1.16, 0.57, 0.56, 0.56, 0.41]
  book: [-0.39, -1.27, -1.11, 1.05, 0.44, 0.36, 0.36, 0.57]
  bookshelf: [0.41, -0.56, 0.42, 0.98, 0.58, 0.5, 0.47, 0.33]
  bottle: [-1.69, -1.89, -1.3, 0.84, 0.29, 0.27, 0.21, 0.32]
  bowl: [-1.15, -1.26, -1.9, 0.83, 0.23, 0.25, 0.28, 0.24]
  box: [-0.71, -1.05, -0.97, 0.84, 0.37, 0.41, 0.42, 0.58]
  breakfast bar: [0.8, -0.24, -0.3, 0.68, 0.28, 0.24, 0.55, 0.26]
  bucket: [-0.94, -1.06, -1.02, 0.45, 0.18, 0.18, 0.31, 0.43]
  bulletin board: [0.47, -1.81, -0.04, 1.56, 0.52, 0.33, 0.34, 0.22]
  cabinet: [0.16, -0.92, -0.05, 0.92, 0.57, 0.61, 0.41, 0.59]
  can: [-0.76, -1.01, -0.63, 0.4, 0.27, 0.29, 0.43, 0.23]
  cart: [-0.1, -0.44, -0.04, 0.6, 0.32, 0.34, 0.21, 0.22]
  case: [-0.82, -1.28, -0.78, 1.36, 0.5, 0.45, 0.63, 0.74]
  cd case: [-1.34, -1.7, -1.32, 2.22, 0.29, 0.25, 0.21, 0.19]
  ceiling: [0.83, 0.1, -1.64, 2.44, 0.67, 0.91, 0.57, 0.31]
  ceiling light: [-0.55, -1.07, -1.86, 2.41, 0.66, 0.43, 0.5, 0.29]
  chair: [-0.37, -0.56, -0.36, 0.6, 0.2, 0.32, 0.42, 0.16]
  cleaner: [-0.8, -0.89, 0.03, 0.59, 0.25, 0.25, 0.21, 0.21]
  clock: [-1.02, -2.1, -1.2, 1.78, 0.27, 0.34, 0.44, 0.48]
  closet: [0.33, -0.4, 0.68, 1.03, 0.36, 0.56, 0.18, 0.2]
  closet door: [-0.03, -1.67, 0.52, 0.95, 0.35, 0.46, 0.26, 0.23]
  closet rod: [0.17, -1.18, -1.36, 1.65, 0.5, 0.52, 0.32, 0.35]
  closet wall: [-0.02, -1.39, 0.63, 1.39, 0.45, 0.44, 0.42, 0.34]
  clothe: [-0.57, -0.95, -0.67, 0.89, 0.41, 0.35, 0.74, 0.5]
  coat rack: [-0.74, -1.21, 0.05, 1.21, 0.28, 0.4, 0.62, 0.41]
  coffee kettle: [-1.47, -1.61, -1.49, 1.03, 0.21, 0.22, 0.21, 0.2]
  coffee maker: [-1.0, -1.23, -0.77, 1.13, 0.33, 0.31, 0.28, 0.16]
  coffee table: [-0.02, -0.29, -0.76, 0.33, 0.3, 0.25, 0.39, 0.12]
  computer tower: [-0.71, -1.15, -0.68, 0.37, 0.26, 0.27, 0.21, 0.22]
  container: [-0.8, -1.15, -0.91, 0.74, 0.39, 0.46, 0.33, 0.43]
  cooler: [-0.66, -0.86, 0.0, 0.67, 0.21, 0.22, 0.36, 0.28]
  copier: [0.13, -0.26, 0.16, 0.65, 0.32, 0.2, 0.23, 0.17]
  couch: [0.64, 0.02, -0.15, 0.52, 0.31, 0.28, 0.22, 0.14]
  counter: [0.83, -0.08, -1.21, 0.94, 0.41, 0.64, 0.35, 0.11]
  cover dispenser: [-0.77, -2.11, -0.96, 1.06, 0.25, 0.22, 0.25, 0.25]
  cup: [-1.63, -1.78, -1.84, 0.9, 0.22, 0.2, 0.23, 0.21]
  curtain: [0.2, -0.98, 0.49, 1.19, 0.72, 0.4, 0.38, 0.31]
  curtain rod: [-0.25, -2.03, -2.15, 1.95, 0.41, 0.31, 0.33, 0.18]
  cutter: [-0.32, -0.7, -1.84, 0.97, 0.33, 0.2, 0.23, 0.2]
  decoration: [-0.39, -1.89, -0.24, 1.62, 0.54, 0.42, 0.51, 0.35]
  desk: [0.47, -0.07, -0.13, 0.55, 0.34, 0.29, 0.35, 0.16]
  dining table: [0.62, 0.08, -0.34, 0.52, 0.42, 0.28, 0.45, 0.22]
  dish: [-1.5, -1.96, -1.92, 0.92, 0.16, 0.26, 0.39, 0.33]
  dish rack: [-0.59, -0.79, -1.23, 1.06, 0.2, 0.24, 0.46, 0.17]
  dishwasher: [-0.34, -1.76, -0.2, 0.51, 0.17, 0.34, 0.2, 0.15]
  dispenser: [-1.13, -1.57, -0.92, 1.22, 0.38, 0.34, 0.31, 0.22]
  door: [-0.03, -1.42, 0.54, 1.01, 0.34, 0.48, 0.28, 0.26]
  doorframe: [-0.1, -1.38, 0.56, 1.02, 0.5, 0.4, 0.28, 0.29]
  dresser: [0.0, -0.47, 0.01, 0.56, 0.26, 0.29, 0.23, 0.17]
  dryer: [-0.69, -0.89, -0.75, 0.72, 0.77, 0.62, 0.92, 0.26]
  dumbbell: [-1.12, -1.47, -1.61, 0.27, 0.25, 0.32, 0.36, 0.27]
  end table: [-0.36, -0.48, -0.73, 0.42, 0.22, 0.21, 0.51, 0.17]
  extinguisher: [-1.28, -1.64, -0.63, 0.98, 0.32, 0.21, 0.27, 0.39]
  fan: [-0.67, -1.05, -0.64, 0.89, 0.38, 0.41, 0.38, 0.54]
  file cabinet: [-0.37, -0.8, -0.31, 0.46, 0.32, 0.41, 0.35, 0.2]
  fire alarm: [-1.61, -2.17, -1.57, 2.01, 0.21, 0.31, 0.27, 0.31]
  fire extinguisher: [-1.28, -1.64, -0.63, 0.98, 0.32, 0.21, 0.27, 0.39]
  fireplace: [0.61, -0.38, 0.11, 0.94, 0.32, 0.39, 0.34, 0.23]
  floor: [1.58, 1.23, -1.19, 0.14, 0.45, 0.46, 0.44, 0.11]
  folded chair: [-0.41, -0.99, -0.26, 0.66, 0.28, 0.39, 0.28, 0.23]
  folded table: [0.33, -1.52, -0.38, 0.57, 0.43, 0.35, 0.64, 0.27]
  fridge: [-0.43, -0.74, -0.17, 0.57, 0.2, 0.46, 0.19, 0.25]
  guitar: [-0.58, -0.78, -0.25, 0.51, 0.25, 0.27, 0.47, 0.22]
  hamper: [-0.56, -0.74, -0.5, 0.33, 0.17, 0.25, 0.23, 0.14]
  hat: [-1.02, -1.18, -1.47, 0.65, 0.28, 0.3, 0.32, 0.44]
  holder: [-0.91, -1.64, -0.73, 0.88, 0.26, 0.2, 0.48, 0.2]
  hood: [-0.25, -1.23, -1.31, 1.7, 0.19, 0.43, 0.52, 0.22]
  island: [0.62, 0.12, 0.07, 0.57, 0.24, 0.24, 0.22, 0.21]
  jacket: [-0.74, -1.0, -1.21, 0.72, 0.23, 0.21, 0.54, 0.28]
  kettle: [-1.48, -1.62, -1.47, 1.02, 0.2, 0.21, 0.2, 0.19]
  keyboard: [-0.68, -1.25, -2.35, 0.79, 0.14, 0.25, 0.21, 0.1]
  keyboard piano: [0.04, -0.55, -1.26, 0.83, 0.26, 0.31, 0.48, 0.22]
  kitchen cabinet: [0.23, -1.18, -0.11, 1.12, 0.61, 0.65, 0.3, 0.66]
  kitchen counter: [0.86, 0.07, -1.23, 0.96, 0.38, 0.57, 0.31, 0.11]
  kitchen island: [0.62, 0.12, 0.07, 0.57, 0.24, 0.24, 0.22, 0.21]
  ladder: [-0.41, -0.88, 0.49, 1.0, 0.27, 0.43, 0.34, 0.29]
  lamp: [-0.9, -1.12, -0.65, 1.16, 0.29, 0.3, 0.52, 0.3]
  laptop: [-0.7, -0.9, -1.32, 0.85, 0.21, 0.28, 0.26, 0.19]
  ledge: [0.15, -1.32, -1.59, 1.41, 0.59, 0.41, 0.46, 0.44]
  light: [-0.87, -1.36, -1.43, 1.97, 0.63, 0.53, 0.64, 0.47]
  light switch: [-1.79, -2.58, -1.59, 1.2, 0.23, 0.17, 0.23, 0.19]
  machine: [0.06, -0.49, 0.17, 0.73, 0.64, 0.44, 0.42, 0.2]
  mailbox: [0.94, -0.79, 0.25, 1.3, 0.41, 0.41, 0.35, 0.28]
  maker: [-1.0, -1.23, -0.77, 1.13, 0.33, 0.31, 0.28, 0.16]
  mat: [-0.17, -0.72, -1.91, 0.26, 0.28, 0.43, 0.4, 0.3]
  microwave: [-0.49, -1.04, -0.96, 1.24, 0.17, 0.39, 0.17, 0.28]
  mini fridge: [-0.43, -0.74, -0.17, 0.57, 0.2, 0.46, 0.19, 0.25]
  mirror: [-0.12, -1.63, -0.39, 1.3, 0.51, 0.41, 0.64, 0.25]
  monitor: [-0.52, -1.28, -0.74, 1.03, 0.22, 0.33, 0.25, 0.16]
  mouse: [-1.56, -1.82, -2.26, 0.77, 0.5, 0.47, 0.49, 0.19]
  music stand: [-0.65, -1.03, -0.49, 0.79, 0.23, 0.28, 0.44, 0.27]
  nightstand: [-0.39, -0.65, -0.37, 0.44, 0.19, 0.22, 0.2, 0.12]
  object: [-1.11, -1.42, -1.35, 0.93, 0.48, 0.47, 0.55, 0.48]
  of chair: [-0.25, -0.51, -0.26, 0.81, 0.23, 0.26, 0.4, 0.22]
  office chair: [-0.34, -0.49, -0.14, 0.58, 0.17, 0.23, 0.29, 0.13]
  ottoman: [-0.31, -0.47, -0.76, 0.31, 0.37, 0.37, 0.27, 0.13]
  outlet: [-1.64, -2.4, -1.48, 0.55, 0.24, 0.25, 0.28, 0.28]
  oven: [-0.31, -1.22, -0.59, 0.98, 0.27, 0.46, 0.41, 0.32]
  paper: [-1.37, -1.63, -1.51, 0.84, 0.38, 0.38, 0.41, 0.39]
  paper bag: [-0.88, -1.21, -0.82, 0.47, 0.23, 0.3, 0.23, 0.36]
  paper cutter: [-0.48, -0.68, -1.84, 1.02, 0.22, 0.22, 0.25, 0.2]
  paper dispenser: [-0.78, -1.65, -0.47, 0.87, 0.22, 0.23, 0.27, 0.21]
  paper towel dispenser: [-0.92, -1.29, -0.82, 1.35, 0.19, 0.21, 0.18, 0.21]
  paper towel roll: [-1.42, -1.63, -1.16, 1.08, 0.25, 0.2, 0.21, 0.19]
  person: [-0.18, -0.57, -0.05, 0.74, 0.38, 0.43, 0.36, 0.27]
  piano: [0.31, -0.37, -0.49, 0.75, 0.3, 0.47, 0.71, 0.19]
  piano bench: [-0.4, -0.85, -0.81, 0.34, 0.33, 0.4, 0.25, 0.23]
  picture: [-0.58, -2.05, -0.62, 1.61, 0.56, 0.39, 0.52, 0.31]
  pillar: [-0.55, -0.81, 0.34, 1.15, 0.28, 0.37, 0.3, 0.36]
  pillow: [-0.42, -0.85, -1.12, 0.8, 0.26, 0.33, 0.35, 0.27]
  pipe: [-0.22, -1.29, -0.87, 0.9, 0.83, 0.87, 0.7, 0.67]
  pitcher: [-1.34, -1.53, -1.25, 0.9, 0.24, 0.22, 0.21, 0.23]
  plant: [-0.62, -0.84, -0.49, 1.05, 0.45, 0.45, 0.6, 0.41]
  plate: [-1.03, -1.25, -2.26, 0.81, 0.26, 0.27, 0.29, 0.21]
  plunger: [-1.71, -1.84, -0.7, 0.34, 0.3, 0.3, 0.25, 0.2]
  poster: [-0.2, -1.46, -0.28, 1.32, 0.3, 0.56, 0.53, 0.47]
  power outlet: [-1.64, -2.4, -1.48, 0.55, 0.24, 0.25, 0.28, 0.28]
  printer: [-0.45, -0.65, -0.74, 0.99, 0.3, 0.23, 0.35, 0.24]
  projector: [-0.56, -0.73, -0.96, 1.26, 0.3, 0.32, 0.48, 0.57]
  purse: [-0.96, -1.35, -1.21, 0.78, 0.27, 0.32, 0.55, 0.37]
  rack: [-0.54, -1.0, -0.48, 1.05, 0.32, 0.46, 0.79, 0.33]
  radiator: [0.28, -1.33, -0.52, 0.41, 0.56, 0.38, 0.34, 0.18]
  rail: [-0.08, -1.53, -0.9, 0.94, 0.63, 0.72, 0.95, 0.19]
  range hood: [-0.25, -1.23, -1.31, 1.7, 0.19, 0.43, 0.52, 0.22]
  recycling bin: [-0.69, -1.0, -0.7, 0.38, 0.21, 0.17, 0.32, 0.24]
  refrigerator: [-0.18, -0.63, 0.34, 0.83, 0.22, 0.51, 0.34, 0.23]
  rod: [-0.19, -1.73, -1.88, 1.79, 0.61, 0.57, 0.49, 0.31]
  roll: [-1.39, -1.6, -1.11, 1.12, 0.26, 0.23, 0.24, 0.23]
  round table: [-0.04, -0.09, -0.19, 0.55, 0.31, 0.31, 0.23, 0.28]
  rug: [0.64, 0.33, -1.63, 0.13, 0.61, 0.69, 0.6, 0.22]
  scale: [-0.78, -0.91, -2.16, 0.07, 0.23, 0.22, 0.27, 0.2]
  seat: [-0.38, -0.59, -0.43, 0.7, 0.19, 0.3, 0.32, 0.28]
  seat cover dispenser: [-0.77, -2.11, -0.96, 1.06, 0.25, 0.22, 0.25, 0.25]
  shelf: [0.03, -0.71, 0.07, 1.06, 0.48, 0.36, 0.48, 0.46]
  shoe: [-0.93, -1.14, -1.86, 0.15, 0.24, 0.22, 0.26, 0.17]
  shower: [0.05, -0.29, 0.55, 1.06, 0.39, 0.49, 0.52, 0.28]
  shower curtain: [-0.63, -1.11, 0.5, 1.08, 0.4, 0.35, 0.45, 0.23]
  shower curtain rod: [-0.25, -2.03, -2.15, 1.95, 0.41, 0.31, 0.33, 0.18]
  shower floor: [0.18, -0.15, -1.84, 0.09, 0.27, 0.25, 0.26, 0.22]
  shower wall: [0.3, -0.35, 0.61, 1.2, 0.24, 0.62, 0.28, 0.3]
  sign: [-1.06, -1.81, -0.84, 1.35, 0.32, 0.38, 0.45, 0.51]
  sink: [-0.48, -0.71, -1.11, 0.85, 0.23, 0.25, 0.41, 0.14]
  soap dish: [-1.5, -1.96, -1.92, 0.92, 0.16, 0.26, 0.39, 0.33]
  soap dispenser: [-1.58, -1.81, -1.2, 1.18, 0.22, 0.18, 0.19, 0.15]
  speaker: [-0.97, -1.22, -0.82, 0.8, 0.34, 0.33, 0.44, 0.43]
  stack of chair: [-0.25, -0.51, -0.26, 0.81, 0.23, 0.26, 0.4, 0.22]
  stair: [0.59, -0.11, -0.12, 0.58, 0.56, 0.71, 0.66, 0.4]
  stair rail: [0.23, -0.99, 0.13, 1.01, 0.54, 0.62, 0.4, 0.26]
  stall: [0.34, -0.11, 0.48, 0.87, 0.44, 0.63, 0.37, 0.23]
  stall door: [-0.27, -1.29, 0.33, 0.95, 0.23, 0.41, 0.24, 0.18]
  stand: [-0.07, -0.56, -0.3, 0.59, 0.46, 0.42, 0.47, 0.24]
  stool: [-0.67, -0.79, -0.65, 0.34, 0.18, 0.2, 0.34, 0.16]
  storage bin: [-0.57, -0.98, -1.03, 0.58, 0.27, 0.32, 0.27, 0.59]
  storage container: [-0.62, -1.18, -0.97, 0.54, 0.22, 0.45, 0.3, 0.29]
  stove: [-0.1, -0.28, 0.09, 0.67, 0.23, 0.21, 0.29, 0.17]
  structure: [0.26, -0.86, 0.05, 1.44, 0.59, 0.46, 0.7, 0.35]
  suitcase: [-0.37, -0.69, -0.94, 0.3, 0.27, 0.34, 0.38, 0.2]
  swiffer: [-0.69, -1.38, -0.08, 0.5, 0.42, 0.33, 0.33, 0.25]
  switch: [-1.75, -2.56, -1.57, 1.18, 0.28, 0.19, 0.24, 0.21]
  table: [0.22, -0.17, -0.48, 0.48, 0.55, 0.44, 0.52, 0.17]
  telephone: [-1.26, -1.46, -1.54, 0.9, 0.35, 0.37, 0.45, 0.17]
  tissue box: [-1.21, -1.4, -1.48, 0.89, 0.23, 0.25, 0.26, 0.32]
  toaster: [-1.08, -1.37, -1.55, 1.1, 0.2, 0.21, 0.2, 0.21]
  toilet: [-0.29, -0.68, -0.27, 0.45, 0.12, 0.17, 0.23, 0.14]
  toilet paper: [-1.52, -1.73, -1.53, 0.8, 0.24, 0.22, 0.34, 0.39]
  toilet paper holder: [-0.85, -1.62, -0.68, 0.85, 0.23, 0.2, 0.49, 0.2]
  toilet seat cover dispenser: [-0.77, -2.11, -0.96, 1.06, 0.25, 0.22, 0.25, 0.25]
  towel: [-1.0, -1.57, -0.97, 1.07, 0.34, 0.4, 0.7, 0.44]
  towel dispenser: [-0.92, -1.29, -0.82, 1.35, 0.19, 0.21, 0.18, 0.21]
  towel roll: [-1.42, -1.63, -1.16, 1.08, 0.25, 0.2, 0.21, 0.19]
  tower: [-0.71, -1.15, -0.68, 0.37, 0.26, 0.27, 0.21, 0.22]
  trash can: [-0.76, -1.01, -0.63, 0.4, 0.27, 0.29, 0.43, 0.23]
  tray: [-0.66, -0.98, -1.61, 0.85, 0.38, 0.28, 0.59, 0.32]
  tube: [-0.76, -1.64, -0.62, 1.03, 0.4, 0.29, 0.76, 0.55]
  tv: [-0.06, -1.22, -0.4, 1.3, 0.36, 0.49, 0.29, 0.34]
  tv stand: [0.26, -0.39, -0.41, 0.5, 0.21, 0.3, 0.39, 0.21]
  vacuum cleaner: [-0.8, -0.89, 0.03, 0.59, 0.25, 0.25, 0.21, 0.21]
  vanity: [0.18, -0.45, -0.21, 0.66, 0.33, 0.14, 0.3, 0.2]
  wall: [0.49, -1.42, 0.5, 1.14, 0.85, 0.51, 0.47, 0.37]
  wardrobe: [0.29, -0.31, 0.7, 1.04, 0.4, 0.51, 0.17, 0.18]
  washing machine: [0.45, -0.16, 0.15, 0.59, 0.52, 0.28, 0.23, 0.21]
  water bottle: [-1.61, -1.74, -1.2, 0.83, 0.41, 0.4, 0.27, 0.33]
  water cooler: [-0.68, -0.86, 0.08, 0.71, 0.21, 0.23, 0.32, 0.27]
  water pitcher: [-1.34, -1.52, -1.23, 0.93, 0.25, 0.23, 0.2, 0.22]
  whiteboard: [0.72, -1.53, 0.02, 1.38, 0.48, 0.42, 0.39, 0.27]
  window: [0.3, -1.07, 0.06, 1.36, 0.59, 0.46, 0.52, 0.38]
  windowsill: [0.6, -0.88, -1.44, 0.85, 0.48, 0.43, 0.47, 0.21]
called:
  armchair: {armchair: 39, bookshelf: 1, chair: 8}
  backpack: {backpack: 16}
  bag: {backpack: 1, bag: 6}
  bar: {rail: 2}
  basket: {basket: 1, bin: 1, compost bin: 1, hamper: 1, trash can: 1}
  bathroom cabinet: {bathroom cabinet: 3}
  bathroom counter: {bathroom counter: 1, vanity: 1}
  bathroom door: {bathroom stall door: 1, door: 5}
  bathroom sink: {sink: 3}
  bathroom stall: {bathroom stall: 3}
  bathroom stall door: {bathroom stall door: 5}
  bathtub: {bathtub: 10}
  bed: {bed: 27, ottoman: 1, pillow: 1}
  bench: {bench: 4, ottoman: 1, table: 1}
  bin: {bin: 3, bucket: 1, compost bin: 1, recycling bin: 1, storage bin: 2, trash can: 6}
  blackboard: {blackboard: 3}
  board: {board: 1, whiteboard: 2}
  book: {book: 19, bottle: 1, table: 1}
  bookshelf: {book: 2, bookshelf: 27, shelf: 2, table: 1}
  bottle: {bottle: 10}
  box: {bathroom stall door: 1, bin: 1, bookshelf: 1, box: 33, cabinet: 1, file cabinet: 1, kitchen cabinet: 2, mini fridge: 1,
    ottoman: 1, plant: 1, table: 1, tissue box: 1, towel: 1}
  bucket: {bucket: 2, container: 1}
  cabinet: {cabinet: 64, desk: 1, dresser: 1, file cabinet: 3, kitchen cabinet: 22, open kitchen cabinet: 1, recycling bin: 1,
    shelf: 1, table: 1, vanity: 1, wardrobe: 1}
  can: {can: 1, trash can: 6}
  chair: {armchair: 11, chair: 177, couch: 1, door: 1, lamp: 1, office chair: 18, ottoman: 1, picture: 1, table: 2, trash can: 1}
  chait: {chair: 2}
  coffee maker: {coffee maker: 2}
  coffee table: {coffee table: 15, table: 2}
  compost bin: {compost bin: 2}
  computer: {computer tower: 1, monitor: 1}
  computer keyboard: {keyboard: 2}
  computer tower: {computer tower: 9}
  container: {container: 1, trash can: 1}
  copier: {copier: 4}
  couch: {armchair: 1, backpack: 1, couch: 37, end table: 1}
  counter: {counter: 5, kitchen cabinet: 1, kitchen counter: 5, kitchen island: 1}
  cup: {cup: 4}
  curtain: {bed: 1, curtain: 26, window: 1}
  desk: {chair: 1, desk: 46, monitor: 1, table: 6}
  dispenser: {paper towel dispenser: 2}
  door: {bathroom stall door: 2, closet: 1, door: 115, jar: 1, kitchen cabinet: 1, whiteboard: 1}
  doorway: {door: 3, table: 1}
  dresser: {cabinet: 1, dresser: 9}
  end table: {couch: 1, end table: 11, table: 2}
  entrance door: {door: 3}
  fan: {fan: 3}
  file cabinet: {cabinet: 3, file cabinet: 12}
  folded chair: {folded chair: 2}
  frame: {bed: 1, picture: 1}
  hamper: {hamper: 4, trash can: 1}
  keyboard: {keyboard: 10}
  keyboard piano: {keyboard piano: 2}
  kitchen cabinet: {cabinet: 1, kitchen cabinet: 38, kitchen counter: 1}
  kitchen counter: {counter: 3, kitchen counter: 7}
  kitchen island: {kitchen island: 2}
  kitchen sink: {sink: 2}
  kitchen trash can: {trash can: 2}
  lamp: {curtain: 1, lamp: 35}
  laptop: {computer tower: 1, laptop: 8}
  light: {lamp: 1, light: 2}
  loft bed: {loft bed: 2}
  magazine rack: {book rack: 1, rack stand: 1}
  microwave: {microwave: 11}
  mini fridge: {mini fridge: 5}
  mirror: {mirror: 12}
  monitor: {monitor: 39, tv: 1}
  nightstand: {nightstand: 22}
  office chair: {chair: 39, office chair: 24}
  ottoman: {ottoman: 14}
  oven: {oven: 3}
  paper: {toilet paper: 2}
  paper dispenser: {paper towel dispenser: 2}
  paper towel dispenser: {paper towel dispenser: 8, soap dispenser: 1}
  person: {person: 1, table: 1}
  piano bench: {piano bench: 2}
  picture: {chair: 1, picture: 62, table: 1}
  pillow: {pillow: 59}
  plant: {couch: 1, plant: 16}
  poster: {picture: 2}
  printer: {box: 1, copier: 1, poster printer: 1, printer: 8}
  radiator: {radiator: 29}
  rail: {rail: 6}
  recliner chair: {armchair: 1, recliner chair: 1}
  recycling bin: {recycling bin: 18}
  refrigerator: {refrigerator: 18}
  roll: {paper towel roll: 1, toilet paper: 2}
  seat: {bench: 1, chair: 4}
  shelf: {bin: 1, bookshelf: 6, cabinet: 1, dresser: 1, file cabinet: 1, shelf: 45}
  shoe: {shoe: 11}
  shower curtain: {shower curtain: 6}
  sink: {faucet: 1, paper towel dispenser: 1, sink: 38, soap dispenser: 1}
  soap: {soap dish: 2}
  soap dish: {soap dish: 4}
  soap dispenser: {soap dispenser: 6}
  speaker: {speaker: 3}
  stall: {bathroom stall: 4}
  stall door: {bathroom stall door: 3}
  stand: {cabinet: 1, stand: 1}
  step stool: {step stool: 1, stool: 1}
  stool: {chair: 2, stool: 14}
  storage: {radiator: 1, recycling bin: 1, storage bin: 1}
  storage bin: {storage bin: 2}
  storage shelf: {shelf: 1, storage shelf: 1}
  stove: {oven: 1, rice cooker: 1, stove: 3}
  suitcase: {suitcase: 7}
  table: {cabinet: 1, coffee table: 8, desk: 7, door: 1, drawer: 1, end table: 5, kitchen island: 1, nightstand: 1, ottoman: 1,
    table: 96}
  telephone: {telephone: 2}
  toilet: {toilet: 16, toilet paper: 1, toilet seat cover dispenser: 1}
  toilet bowl: {toilet: 2}
  toilet dispenser: {toilet paper holder: 2}
  toilet paper: {toilet: 1, toilet paper: 18, toilet paper holder: 1, toilet paper package: 1}
  toilet paper holder: {toilet paper holder: 3}
  toolbox: {toolbox: 2}
  towel: {pillow: 1, towel: 31}
  trash can: {bucket: 1, cabinet: 1, recycling bin: 1, trash can: 130}
  tv: {tv: 10}
  tv stand: {cabinet: 1, tv stand: 2}
  vanity: {vanity: 10}
  wall: {chair: 1, door: 1, whiteboard: 1}
  wardrobe: {wardrobe: 3}
  whiteboard: {board: 3, monitor: 1, whiteboard: 21}
  window: {chair: 2, window: 69}
confused:
  armchair: {armchair: 26, box: 1, chair: 1, nothing: 3, recliner chair: 1}
  backpack: {backpack: 24, bag: 1, chair: 1, folded chair: 1, jacket: 1, nothing: 5, rice cooker: 1, trash can: 1}
  bag: {backpack: 2, bag: 4, coat: 1, nothing: 6, pillow: 1, roomba: 1}
  ball: {backpack: 1, ball: 2, ottoman: 2, rolled poster: 1, traffic cone: 1}
  bar: {rail: 2}
  basket: {box: 2, cooking pot: 1, nothing: 1, toolbox: 1}
  bathroom stall: {bathroom stall: 7, cabinet: 1, nothing: 7}
  bathroom stall door: {bathroom stall door: 4, door: 2, mailbox: 1}
  bed: {bed: 10, coffee table: 1, crib: 2, nothing: 1, pillow: 1, stair: 1}
  bench: {bench: 3, cabinet: 1, piano bench: 2}
  blackboard: {blackboard: 2, door: 1, nothing: 1}
  blanket: {beanbag chair: 1, nothing: 5, suitcase: 1}
  blind: {book: 1, fireplace: 1, window: 3}
  board: {board: 1, folded table: 1, mattress: 1, nothing: 6, window: 1}
  book: {book: 185, book rack: 1, bookshelf: 6, box: 3, chair: 1, envelope: 1, laptop: 1, nothing: 141, object: 1, paper: 1,
    picture: 1, pillow: 2, rack stand: 1, rail: 1, roomba: 1, window: 1}
  bookshelf: {bench: 1, book: 1, book rack: 4, bookshelf: 19, kitchen cabinet: 2, nothing: 9, shelf: 3, window: 1}
  bottle: {bottle: 6, nothing: 6, tissue box: 1, water bottle: 1}
  bowl: {cooking pot: 1, frying pan: 1, nothing: 3, object: 1, poster cutter: 1}
  box: {bag: 1, bin: 3, book: 1, box: 8, bucket: 2, chest: 2, mini fridge: 1, nothing: 15, object: 1, ottoman: 1, picture: 1,
    sink: 1, stool: 2, toolbox: 2, trash can: 1}
  broom: {dustpan: 1, swiffer: 1}
  bucket: {bucket: 2}
  bulletin board: {bulletin board: 1, door: 1, kitchen cabinet: 1, nothing: 2}
  cabinet: {board: 1, bookshelf: 1, cabinet: 25, chair: 1, desk: 1, file cabinet: 1, folded table: 1, kitchen cabinet: 11,
    kitchen island: 2, mailbox: 1, mattress: 1, mini fridge: 1, nothing: 13, object: 1, open kitchen cabinet: 2, shelf: 2,
    trash can: 1, wall: 2, wardrobe: 2}
  ceiling light: {ceiling light: 1, nothing: 4}
  chair: {armchair: 10, bag: 1, chair: 306, end table: 1, folded chair: 2, nothing: 22, object: 1, office chair: 8, ottoman: 1,
    piano bench: 1, recliner chair: 1, stove: 1, table: 1}
  clock: {clock: 6, nothing: 3, picture: 3}
  clothe: {cabinet: 1, clothe: 3, couch: 1, nothing: 3, object: 1, pillow: 2, rack stand: 2, toilet paper holder: 1}
  coffee kettle: {banana holder: 1, box: 1}
  coffee maker: {coffee maker: 2, nothing: 1, soda stream: 2, water pitcher: 1}
  coffee table: {breakfast bar: 1, coffee table: 2, kitchen island: 2, microwave: 1, nothing: 1, ottoman: 2, poster cutter: 1,
    table: 5}
  computer tower: {armchair: 1, nothing: 1, trash can: 1}
  container: {bottle: 1, box: 1, trash can: 1}
  copier: {box: 1, copier: 2, mini fridge: 1, nothing: 1}
  couch: {armchair: 2, book: 2, couch: 14, nothing: 1, poster printer: 1, recliner chair: 1}
  counter: {counter: 3, kitchen counter: 6, kitchen island: 2, nothing: 13, stove: 1}
  cup: {cup: 2, nothing: 9, object: 3, salt: 2, soap dish: 1, toilet paper: 1}
  curtain: {banner: 1, curtain: 15, dishwasher: 1, door: 1, nothing: 6, picture: 1, plant: 1, rack stand: 1, shelf: 1}
  desk: {breakfast bar: 1, cabinet: 2, desk: 18, nothing: 5, table: 7, tv stand: 1}
  dining table: {table: 2}
  dish rack: {dish rack: 2, nothing: 2}
  dishwasher: {dishwasher: 3, kitchen cabinet: 2, nothing: 2, refrigerator: 1}
  divider: {bookshelf: 1, fireplace: 1, table: 1}
  door: {board: 1, cabinet: 4, closet door: 1, door: 69, doorframe: 3, folded table: 1, mailbox: 1, nothing: 39, picture: 1,
    rack: 1, shelf: 1, toilet paper holder: 1, wall: 8, whiteboard: 1, window: 4}
  doorframe: {cabinet: 1, door: 4, doorframe: 17, nothing: 33, wall: 6, window: 2}
  dresser: {cabinet: 1, dresser: 3, kitchen island: 1, nothing: 1, oven: 1, wardrobe: 1}
  end table: {coffee table: 1, end table: 3, microwave: 1, nightstand: 1, nothing: 3, table: 1}
  file cabinet: {box: 1, cabinet: 1, file cabinet: 1, nothing: 5}
  fire alarm: {medal: 1, nothing: 1, picture: 1}
  fire extinguisher: {backpack: 1, fire extinguisher: 2, nothing: 1, wall: 1}
  fireplace: {fireplace: 1, nothing: 1}
  folded chair: {folded chair: 1, nothing: 1}
  guitar: {backpack: 1, guitar: 1}
  hair dryer: {lamp: 1, object: 1, yoga mat: 1}
  handicap bar: {nothing: 1, rail: 4, wall: 1}
  jacket: {backpack: 1, jacket: 3, nothing: 4, plant: 1}
  keyboard: {keyboard: 4, nothing: 2}
  kitchen cabinet: {cabinet: 4, desk: 1, dishwasher: 1, kitchen cabinet: 58, kitchen island: 3, nothing: 20, open kitchen cabinet: 1,
    radiator: 1, stove: 1}
  kitchen counter: {counter: 2, kitchen counter: 11, nothing: 6, sink: 1, stove: 1}
  ladder: {ladder: 7, nothing: 1}
  lamp: {baby mobile: 1, ball: 1, book: 2, chair: 2, lamp: 16, nothing: 12, object: 1, plant: 2, printer: 1, toolbox: 1}
  laptop: {chair: 1, crate: 2, laptop: 4, nothing: 3}
  ledge: {ledge: 2, nothing: 1, picture: 1}
  light: {book: 1, ceiling light: 1, chair: 1, nothing: 3, sink: 1}
  light switch: {fire alarm: 1, nothing: 1, picture: 2}
  microwave: {crate: 1, kitchen cabinet: 1, microwave: 7, nothing: 4, sink: 1}
  mini fridge: {diaper bin: 1, nothing: 1}
  mirror: {mirror: 10, nothing: 4, rack: 1, window: 2, windowsill: 1}
  monitor: {crate: 1, monitor: 14}
  nightstand: {nightstand: 3, table: 2}
  object: {backpack: 2, bag: 1, bag of coffee bean: 2, beer bottle: 1, bike lock: 1, book: 3, bottle: 1, box: 7, bucket: 1,
    card: 1, clock: 1, coffee kettle: 1, coffee maker: 1, cooking pot: 1, dustpan: 1, guitar: 1, lamp base: 1, nothing: 43,
    object: 8, paper: 1, paper towel roll: 1, picture: 3, pillow: 1, rice cooker: 1, roomba: 1, salt: 1, soap dish: 1, soap dispenser: 1,
    toilet paper: 1, trash can: 2, water bottle: 1, water pitcher: 1, yoga mat: 1}
  office chair: {chair: 12, office chair: 4}
  ottoman: {bench: 1, nothing: 1, ottoman: 10}
  paper: {nothing: 4}
  paper bag: {bag: 3, box: 1, nothing: 2}
  paper towel dispenser: {backpack: 1, kitchen cabinet: 1, microwave: 2, nothing: 3, paper towel dispenser: 4, toilet paper holder: 2}
  paper towel roll: {nothing: 3, paper towel roll: 2}
  person: {book rack: 1, guitar: 1, nothing: 1, object: 1}
  piano: {nothing: 2, piano: 2, poster printer: 1}
  picture: {clock: 3, folded table: 1, kitchen cabinet: 1, medal: 2, nothing: 28, picture: 39, poster: 1, window: 1}
  pillar: {nothing: 2, rolled poster: 1}
  pillow: {jacket: 1, nothing: 20, object: 4, pillow: 47, soap dish: 1, yoga mat: 1}
  plant: {book rack: 1, bottle: 1, box: 1, broom: 1, nothing: 13, plant: 12, rack stand: 2, rice cooker: 1, toilet paper holder: 1,
    trash can: 1, vacuum cleaner: 1}
  plate: {nothing: 2, shelf: 1}
  printer: {bin: 1, box: 2, nothing: 3, printer: 5, trash can: 1}
  purse: {nothing: 1, pillow: 1}
  radiator: {board: 1, book: 2, nothing: 3, ottoman: 1, poster printer: 1, radiator: 4, trash can: 1}
  range hood: {baby mobile: 1, kitchen cabinet: 1, nothing: 1, range hood: 4}
  recycling bin: {recycling bin: 6, trash can: 10}
  refrigerator: {cabinet: 2, nothing: 3, refrigerator: 7, wall: 1}
  seat: {couch: 1, poster printer: 1}
  shelf: {book rack: 1, bookshelf: 1, box: 1, breakfast bar: 1, desk: 1, file cabinet: 1, kitchen cabinet: 3, ladder: 1, mailbox: 2,
    nothing: 8, printer: 2, shelf: 9, shower: 1, table: 1, trash can: 1, wall: 2}
  shoe: {beer bottle: 1, lamp base: 1, nothing: 8, shoe: 3}
  shower curtain: {shower curtain: 2}
  shower curtain rod: {ceiling light: 1, folded table: 1, nothing: 1, rail: 1}
  shower door: {nothing: 1, shower: 1}
  shower wall: {nothing: 5, shower wall: 2}
  sink: {bathtub: 1, faucet: 2, nothing: 1, sink: 17}
  soap dish: {soap dish: 7}
  soap dispenser: {nothing: 1, soap dispenser: 3}
  stair: {bench: 1, ledge: 1, nothing: 1, poster printer: 1, stair: 1}
  stand: {nothing: 1, rack stand: 1, vacuum cleaner: 1}
  stool: {book: 1, nothing: 3, ottoman: 1, piano bench: 1, stool: 2}
  storage bin: {bin: 1, shelf: 1, sink: 1}
  stove: {dishwasher: 1, nothing: 1, stove: 5}
  suitcase: {backpack: 1, beanbag chair: 1, nothing: 3, object: 2, suitcase: 1}
  table: {bench: 2, book: 1, box: 1, breakfast bar: 2, cabinet: 3, chair: 3, coffee table: 1, desk: 5, end table: 4, keyboard piano: 1,
    kitchen island: 4, nightstand: 1, nothing: 21, piano: 1, piano bench: 1, table: 45, trash can: 1}
  telephone: {book: 1, bottle: 1, fire alarm: 1, nothing: 3, power outlet: 1, telephone: 5}
  tissue box: {cup: 2, nothing: 2, tissue box: 2, toolbox: 1}
  toaster: {rice cooker: 1, toaster: 1}
  toilet: {toilet: 10}
  toilet paper: {cup: 1, nothing: 2, object: 1, toilet paper: 14, trash can: 2}
  toilet paper holder: {toilet paper: 2, toilet paper holder: 2}
  toilet seat cover dispenser: {toilet seat cover dispenser: 2}
  towel: {coat: 1, doorframe: 1, nothing: 10, object: 1, tissue box: 4, toilet paper: 1, towel: 8}
  trash can: {bucket: 1, chair: 1, compost bin: 2, diaper bin: 1, end table: 1, nothing: 7, object: 1, paper towel dispenser: 1,
    pillar: 1, recycling bin: 4, toilet paper holder: 1, trash can: 55, water pitcher: 1}
  tray: {box: 1, nothing: 3, poster cutter: 1}
  tube: {book: 1, nothing: 2, vacuum cleaner: 1}
  tv: {chair: 1, kitchen cabinet: 1, monitor: 1, nothing: 1, tv: 8}
  tv stand: {breakfast bar: 1, nothing: 2}
  vacuum cleaner: {traffic cone: 1, vacuum cleaner: 2}
  vanity: {vanity: 4}
  wardrobe: {nothing: 1, wardrobe: 1}
  water bottle: {backpack: 1, box: 1}
  water cooler: {box: 1, trash can: 2}
  water pitcher: {nothing: 2}
  whiteboard: {blackboard: 3, bulletin board: 1, door: 3, mailbox: 3, nothing: 3, picture: 1, wall: 3, whiteboard: 9}
  window: {book: 3, book rack: 1, curtain: 3, dishwasher: 1, door: 5, kitchen cabinet: 1, nothing: 37, picture: 1, rail: 2,
    refrigerator: 3, wall: 4, window: 47}
rooms: 006a7662 006b75bc 013311a0 0177d44e 0183b4e0 01a1d617 021d8ac2 023fe835 027b2ddb 02cb889b 02e9ea6c 045bf06d
  0479929a 05039471 05465241 05653368 05f7f4df 064ba80a 06d86c63 0713cc16 07e7acb8 085733ee 08755119 08a35340 0aa88485
  0b1f0f95 0b3d6d62 0bc90dcc 0beb6f3b 0c2373d1 0c93d691 0cd7137f 0d59753a 0d7b17cd 0d8f7763 0ec74b18 0f6b4faa 0f9f2f04
  0fdbeaea 107e2775 108a47db 10a8252c 129a1fbc 12deda52 131479f9 13361b0e 13c27ba0 13e01957 1498a0fd 157061a1 16cc3d74
  1806a4c9 186003d0 195ec0d5 1988c28c 19aaa07b 1a16fcae 1a349e59 1ac0fef7 1ae29c00 1bbaf81c 1c362118 1c508601 1c72e4f6
  1d6e4504 1e26797f 1f18ba7a 1fceb823 1fcfbbfd 2130afb1 225af13d 227893ca 228cf364 22ae9193 234650cf 24ca89cb 24e8eb3c
  25002a60 25668d79 2592edd7 26dad1ac 2754b7e9 2776d51e 2782b5b0 28104811 28c64a48 28e428bf 29f8894d 2ab0b536 2b1db25a
  2b8e7633 2bac14c4 2c466ad9 2d1e0ec5 2d3c6c32 2dc80c9c 2dea6e6b 2e5632be 2e745049 2ea25210 2f0e56a2 2ffa360c 301a3da3
  301b3e7d 30395c8a 30cd3c24 30ef5ed3 31435a61 31b73acf 320b661a 32bbc35a 32ff06b4 3385005f 351578a9 35371a5e 35c37af0
  365d44d2 36a9247c 37b5858e 38051ad8 3897dd6f 38f079a8 3919bb2a 393bd9dd 3a73e5a6 3a878508 3aa5e7ff 3b2b81ba 3b4d26a3
  3bdfe114 3c17fdfe 3c2e10ab 3c359f09 3c533810 3cc1ffa7 3ce39d50 3d0b5c0c 3f1b046b 3f386542 3f5fc185 3f7da372 3f89c3dc
  4047d668 4065b49f 4091d431 40b3b6c6 411fb274 415b779a 41ebd2da 42134be1 422aa6b4 42a3eea1 43360746 43d9e84a 4455314e
  44dc795b 454990bc 456bf24b 4601acc7 4623ce30 46d7ae9e 46f5cc69 471d0d35 483f55d4 48ad9263 4945533f 496731c8 4b830901
  4be4adc6 4be5ae18 4c4b15eb 4c69771c 4c869810 4c9d17b2 4cbf7545 4eebe8cc 4f032990 4f214b67 4fb38cd0 4fd52bc9 4ff7493e
  50a6e40f 514e2553 52061928 52247bdf 52b6bc68 52f27986 54620170 54b40329 553a656c 568639b9 56e09ea0 57085ffc 572a3d0b
  57de5da5 57fc3f52 584ca004 586ec2f3 589aa25d 58b8c0aa 58fd069a 5a183d8d 5bd29e26 5bf0fcd1 5c1a82cc 5d42e6d0 5d608427
  5d94e489 5db6867e 5e28b85c 5edcd8f2 5efeba05 5f167b59 5fa6de19 6000ad97 60d6afce 60f4cd39 613e6e92 62c6f7a9 634891ec
  639e93b5 63bcf142 64302846 65d8e91a 6690d561 66b2b796 6778143d 685a4cdc 68c88b6b 690228c0 69f6486e 6a4a14bb 6a68764c
  6abe7415 6b80b710 6be61009 6c2e0ce3 6dc6cdbf 6e8ef1c4 6f663098 6fb032c1 6fd695d8 71095eac 712b3c5b 719b991b 71df5cf5
  71fd3e02 724162d7 7297608e 72b50279 738bc17c 74071878 74257a8f 755f7c64 75ab1cca 75cdbbd3 7617401f 768587a8 76e320b1
  776d46f4 7799265a 77bb44ad 780bdbfb 78ffbb55 793518fe 7b43e780 7b618577 7b95e5d9 7bb7872e 7c3b5e2a 7c8bfb6a 7cec5fad
  7d27ffd8 7dd39f76 7df1fd81 7e9ba30d 7eb9c1fa 7f37a7bf 7f736251 7fc3c711 802bba0a 80b97dbd 8151bce1 8187beb8 81a5dc4f
  82cf82c3 82ede034 8397e6df 845ffa35 847d98c2 8489f86c 84ab9a9b 84ef5f75 85b73b69 86c6ea47 8717c64e 8735a4b9 87c1c417
  87e3a6e0 88715b41 88853bef 88a75918 890b5daa 894f9844 89ff3d04 8a07a43f 8a4361d1 8ab7017f 8b39673a 8d5d7f62 8d8b7d3b
  8e154319 8e3721ee 8ec34140 8f09e2eb 907a2d2d 908e4d83 90ac2f74 9144ee28 920cd253 931073a1 93321156 93a1d53f 93e4130f
  9556090e 95746bf9 95800b57 95a269a0 961e3575 963c5782 96ea55db 97029487 97465169 98b20bd1 99aeaa23 9a12f6f6 9a309401
  9aa253b6 9ac4f4af 9ae69658 9bfa37aa 9c4f03fb 9c548c59 9c76eeae 9c828e00 9ca0ecf7 9dbc4d05 9ddaea1c 9f1cb022 9f3ed2d5
  9fcab27b 9fd13dd9 9fe8d08c a04ea302 a0bac3ac a116c71e a134a5e9 a1c0c547 a1e2a7b0 a25efb65 a288f93c a2aa9bcb a48a467d
  a4ce8393 a4ece164 a5274111 a63134f8 a69a1e1a a750bdb1 a772df46 a786bfe8 a7a4dd1f a7c27a06 a8144249 a8c24010 a8e022e7
  a9136c19 a99a240c aa2678d9 aa62bd37 aad21877 ab5c7e32 ab7e1cc5 ab8a7c6b ac24c798 ad38666a adcc06c4 adee6433 ae5238e6
  ae705a11 af6cfbe3 b01f3425 b03d56d2 b0c9367c b0eb548b b214e3e0 b269cb5b b357085e b3756aa9 b46b741a b49f14b4 b51172f1
  b5c770a8 b5e5125f b67b2c7d b68f4cd3 b7678d8f b7d728cf b8d712d9 b93fd385 b98f76c5 b9cbb32b b9e9d1dc ba558d09 ba77effe
  ba838f50 baa1eda7 bac74abe bcc5f5ff bce79708 bd4b93ba bdd9540d be03afc1 be916876 bef7cf6f bf5bcbdd bf79a92a bf8dc984
  c061bec7 c0b7bc9e c2c0403e c2c143e0 c30be04b c32982bc c3ff80e5 c4379c0f c487394f c4c3fca1 c54d9ae4 c56ff813 c59b98bd
  c5b9fa4a c605a69f c627c468 c78bc0da c7cf0534 c87f9a62 c927fe7e c9415967 c9633b90 c9975b3e c9b539c9 ca09651c ca2b07eb
  cadf6745 cc991dea ccbb7f1d cd177baf cd71dcb6 cde31b01 ce5f47d4 ceab277a cf25413f cfd12191 cff34366 d0124b17 d0e62bb9
  d14a2f0b d1684dfc d19c2d52 d1be4fa5 d2021370 d2207187 d2d41129 d2f673de d35a776c d4926b86 d58fc9aa d63296a1 d70c55a4
  d72e3753 d7da57fd d848aa5c d86ac8ab d8bccaf2 d9c6cc19 da3f56fc da7a90cc da8ef062 daca358c db22f4d0 db23f70e dbf4f689
  dc8c4f23 dd648e7f dd90eed1 ddb28c26 ddd528e1 de0ed0f3 de2cb204 e004a7cf e0f0c761 e1ec6693 e2a45ae8 e34c9bb4 e36ef943
  e4a6e5a9 e4e22047 e50ae11b e5dce342 e5e50e17 e660bf97 e694df39 e6b6bdce e71ab97c e7aa1c3c e7eed9d2 ea0adb0d ea4e1ee3
  ea6c7c14 ea981cba eaba7e4d eb48336d eb52bf11 ec08644c ec2a06bb ecde6615 ecfc04e2 ed14c5be ed860209 ee3a5edc ee5cf9c5
  ef405837 ef623ac0 ef965a6e efb43899 f011f506 f077521f f08332b1 f1db56ad f1f9345a f245688f f2670a78 f33f6e64 f359c97d
  f3cb0eca f4031220 f447d7ce f4d51079 f4f7728e f51fb3d2 f70febb5 f72c8a9c f74b2e5b f79d2c02 f7bf4ef5 f82db354 f8fbb10d
  f9a3d511 f9e710ff fa1f89c4 faaf2c84 faebe96a fb47edd8 fb658f2f fce9562b fd019777 fd23f580 fdf5f7d9 fe49ab0c fe6bc9fb
  febdcba2
