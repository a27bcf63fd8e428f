// Caustics, second half: each cell's beam lands as a quadrilateral, and its light is shared among the texels
// under it. Folds add up, so the result is right past the focus, and no light is made or lost.
//
// A beam is cut into pieces until each is nearly an upright box, and a box is shared by exact overlap. Boxes of
// neighbouring beams then meet edge to edge, which is why there is no speckle.

// Beams cut finer than this would be a thousand times dimmer than still water.
const float kMostPieces = 16.0f;

// A value at the four corners of a cell, as centre + u * across + v * down + u * v * twist for |u|, |v| <= 1/2.
struct Bilinear {
  Real centre, across, down, twist;
};

KERNEL Bilinear load_bilinear(Floats corners, int index, int pitch) {
  Real north_west = load(corners, index);
  Real north_east = load(corners, index + 1);
  Real south_west = load(corners, index + pitch);
  Real south_east = load(corners, index + pitch + 1);
  Bilinear value;
  value.centre = 0.25f * ((north_west + north_east) + (south_west + south_east));
  value.across = 0.5f * ((north_east - north_west) + (south_east - south_west));
  value.down = 0.5f * ((south_west - north_west) + (south_east - north_east));
  value.twist = (south_east - south_west) - (north_east - north_west);
  return value;
}

// Pieces along an edge that runs `along` texels in its own direction and is sheared by `aside`.
KERNEL Real pieces_for(Real along, Real aside) {
  return min(floor(0.55f * abs(along) + 1.75f * abs(aside)) + 1.0f, Real(kMostPieces));
}

// How a box is shared among three texels in a line.
struct Shares {
  Real before, middle, after;
};

// The box is centred `within` texels into the middle one, and is as wide as the piece's longer edge on this axis.
KERNEL Shares share_box(Real within, Real edge_a, Real edge_b) {
  Real width = min(max(max(abs(edge_a), abs(edge_b)), Real(1e-2f)), Real(2.0f));
  Real per_width = 1.0f / width;
  Shares shares;
  shares.before = max(0.5f - within * per_width, Real(0.0f));
  shares.after = max(0.5f - (1.0f - within) * per_width, Real(0.0f));
  shares.middle = 1.0f - shares.before - shares.after;
  return shares;
}

// A landing is brought to the repeat of the surface that is nearest the picture.
KERNEL Real nearest_repeat(Real position, int size, float period) {
  return position - period * floor(fma(position, Real(1.0f / period), Real(0.5f - 0.5f * float(size) / period)));
}

// Past an edge that does not wrap, land and water go on as they are at the edge.
KERNEL Int fold_into(Real position, int size, bool wraps) {
  if (wraps) return wrap_into(to_int(position), size);
  return to_int(min(max(position, Real(0.0f)), Real(float(size - 1))));
}

// Of the texel at a whole column and row, which may lie outside the picture.
KERNEL Int texel_index(IN(Landing) landing, Real column, Real row) {
  return lane_index_of(landing.texels, fold_into(column, landing.texels.width, (landing.wraps & kLinkEast) != 0),
                       fold_into(row, landing.texels.height, (landing.wraps & kLinkSouth) != 0));
}

// Of the rays in `wanted`, those that pass through no land on their way, `run` long, to (end_x, end_y). Each step
// leaves the square of open water round the texel that the ray is in.
KERNEL Mask unshadowed(IN(DepositParams) p, Mask wanted, Real end_x, Real end_y, Real run_x, Real run_y) {
  Real per_x = 1.0f / max(abs(run_x), Real(1e-6f));
  Real per_y = 1.0f / max(abs(run_y), Real(1e-6f));
  Real per_texel = min(per_x, per_y);
  // The share of the ray still to go. What lies further off than the domain is long is outside it.
  Real left = min(float(p.landing.texels.width + p.landing.texels.height) * per_texel, Real(1.0f));
  Mask lit = wanted;
  Mask going = wanted;
  while (any_lane(going)) {
    Real x = end_x - left * run_x;
    Real y = end_y - left * run_y;
    Real column = floor(x);
    Real row = floor(y);
    Real clearance = gather(p.clearance, texel_index(p.landing, column, row));
    lit = lit && (!going || clearance > 0.0f);
    Real room_x = clearance - pick(run_x < 0.0f, column + 1.0f - x, x - column);
    Real room_y = clearance - pick(run_y < 0.0f, row + 1.0f - y, y - row);
    left = left - fma(Real(0.02f), per_texel, min(room_x * per_x, room_y * per_y));
    going = going && lit && left > 0.0f;
  }
  return lit;
}

KERNEL void tally_boxes(IN(DepositParams) p, Real column, Real row, IN(Shares) across, IN(Shares) down, Real light,
                        Mask wanted) {
  tally_square(p.tally, lane_index_of(p.landing.texels, to_int(column), to_int(row)), p.landing.texels.pitch,
               across.before, across.middle, across.after, light * down.before, light * down.middle, light * down.after,
               wanted);
}

KERNEL Mask reaches(IN(Layout) texels, Real column, Real row) {
  return column >= -1.0f && row >= -1.0f && column <= float(texels.width) && row <= float(texels.height);
}

KERNEL void deposit_pass(IN(DepositParams) p, int x, int y) {
  int index = index_of(p.landing.window, x + kWindowApron, y + kWindowApron);
  Mask inside = lane_columns(x) < p.landing.window.width - 2 * kWindowApron;
  Bilinear run_x = load_bilinear(p.offset_x, index, p.landing.window.pitch);
  Bilinear run_y = load_bilinear(p.offset_y, index, p.landing.window.pitch);
  Real entry_x = fma(to_real(lane_columns(x + kWindowApron)) + 0.5f, Real(p.landing.cell_x), Real(p.landing.first_x));
  Real entry_y = Real((float(y + kWindowApron) + 0.5f) * p.landing.cell_y + p.landing.first_y);

  Real pieces_u = pick(inside, pieces_for(p.landing.cell_x + run_x.across, run_y.across), Real(1.0f));
  Real pieces_v = pick(inside, pieces_for(p.landing.cell_y + run_y.down, run_x.down), Real(1.0f));
  Real du = 1.0f / pieces_u;
  Real dv = 1.0f / pieces_v;
  Real light = load_bilinear(p.light, index, p.landing.window.pitch).centre *
               (kFullLight * p.landing.cell_x * p.landing.cell_y) * du * dv;

  for (float j = 0.5f; any_lane(inside && pieces_v > j); j += 1.0f) {
    Real v = j * dv - 0.5f;
    Real across_x = fma(v, run_x.twist, run_x.across);
    Real across_y = fma(v, run_y.twist, run_y.across);
    for (float i = 0.5f; any_lane(inside && pieces_v > j && pieces_u > i); i += 1.0f) {
      Real u = i * du - 0.5f;
      Real ray_x = fma(u, across_x, fma(v, run_x.down, run_x.centre)) + p.landing.shift_x;
      Real ray_y = fma(u, across_y, fma(v, run_y.down, run_y.centre)) + p.landing.shift_y;
      Real land_x =
          nearest_repeat(fma(u, Real(p.landing.cell_x), entry_x) + ray_x, p.landing.texels.width, p.landing.period_x);
      Real land_y =
          nearest_repeat(fma(v, Real(p.landing.cell_y), entry_y) + ray_y, p.landing.texels.height, p.landing.period_y);
      Real column = floor(land_x);
      Real row = floor(land_y);

      Mask wanted = inside && pieces_v > j && pieces_u > i && reaches(p.landing.texels, column, row);
      if (p.has_land != 0) wanted = unshadowed(p, wanted, land_x, land_y, ray_x, ray_y);
      if (!any_lane(wanted)) continue;

      Shares across =
          share_box(land_x - column, (p.landing.cell_x + across_x) * du, fma(u, run_x.twist, run_x.down) * dv);
      Shares down = share_box(land_y - row, across_y * du, (p.landing.cell_y + fma(u, run_y.twist, run_y.down)) * dv);
      tally_boxes(p, column, row, across, down, light, wanted);

      // What spills over a tile's edge comes in at the other.
      float width = float(p.landing.texels.width);
      float height = float(p.landing.texels.height);
      if (p.landing.wraps == 0 ||
          !any_lane(column < 1.0f || row < 1.0f || column > width - 2.0f || row > height - 2.0f))
        continue;
      for (int copy = 0; copy < 9; ++copy) {
        int east = copy % 3 - 1;
        int south = copy / 3 - 1;
        int crossed = (east != 0 ? kLinkEast : 0) | (south != 0 ? kLinkSouth : 0);
        Real copy_column = column + float(east) * width;
        Real copy_row = row + float(south) * height;
        Mask spills = wanted && reaches(p.landing.texels, copy_column, copy_row);
        if (crossed != 0 && (p.landing.wraps & crossed) == crossed && any_lane(spills))
          tally_boxes(p, copy_column, copy_row, across, down, light, spills);
      }
    }
  }
}

// What falls on the border is never used.
KERNEL void collect_pass(IN(CollectParams) p, int x, int y) {
  int index = index_of(p.texels, x, y);
  const int infinity_bits = 0x7f800000;
  Int sum = take_tally(p.tally, index);
  Real light = pick(sum >= kTallyCeiling, from_bits(Int(infinity_bits)), to_real(sum) * (1.0f / kFullLight));
  store(p.light, index, pick(load(p.clearance, index) > 0.0f, light, Real(0.0f)));
}
