// Caustics over terrain, and in water that absorbs: between refract.inl and deposit.inl.

// Of a plane of the bed, blended from the four texels round a position.
KERNEL Real bed_at(IN(ReachBedParams) p, int plane, Real x, Real y) {
  Real column = floor(x - 0.5f);
  Real row = floor(y - 0.5f);
  Real east = x - 0.5f - column;
  Real north_west = gather(p.bed, texel_index(p.landing, column, row) + plane);
  Real south_west = gather(p.bed, texel_index(p.landing, column, row + 1.0f) + plane);
  Real north = fma(east, gather(p.bed, texel_index(p.landing, column + 1.0f, row) + plane) - north_west, north_west);
  Real south =
      fma(east, gather(p.bed, texel_index(p.landing, column + 1.0f, row + 1.0f) + plane) - south_west, south_west);
  return fma(y - 0.5f - row, south - north, north);
}

// The share of a ray at which it first meets the bed. It starts at (x, y), `height` above rest, and ends at p.depth.
KERNEL Real share_to_bed(IN(ReachBedParams) p, Real x, Real y, Real run_x, Real run_y, Real height) {
  // In strides of about eight texels, so as not to step through a ridge, and then by the secant.
  Real fall = max(p.depth + height, Real(1e-6f));
  Real stride = 1.0f / min(floor(0.125f * (abs(run_x) + abs(run_y))) + 1.0f, Real(16.0f));
  Real above = Real(0.0f);
  Real above_gap = bed_at(p, 0, x, y) + height;
  Real below = above;
  Real below_gap = above_gap;
  for (Mask going = above_gap > 0.0f; any_lane(going); going = going && below_gap > 0.0f && below < 0.999f) {
    above = pick(going, below, above);
    above_gap = pick(going, below_gap, above_gap);
    below = pick(going, below + stride, below);
    below_gap = bed_at(p, 0, fma(below, run_x, x), fma(below, run_y, y)) + height - below * fall;
  }
  Real share = min(above + (below - above) * above_gap / max(above_gap - below_gap, Real(1e-9f)), below);
  Real gap = bed_at(p, 0, fma(share, run_x, x), fma(share, run_y, y)) + height - share * fall;
  Real far = pick(gap > 0.0f, below, above);
  Real far_gap = pick(gap > 0.0f, below_gap, above_gap);
  return share + (far - share) * min(abs(gap) / max(abs(gap - far_gap), Real(1e-9f)), Real(1.0f));
}

KERNEL void reach_bed_pass(IN(ReachBedParams) p, int x, int y) {
  int index = index_of(p.landing.window, x, y);
  int pitch = p.landing.window.pitch;
  Real height = 0.25f * ((load(p.heights, index) + load(p.heights, index - 1)) +
                         (load(p.heights, index - pitch) + load(p.heights, index - pitch - 1)));
  Real run_x = load(p.offset_x, index) + p.landing.shift_x;
  Real run_y = load(p.offset_y, index) + p.landing.shift_y;
  Real light = load(p.light, index);
  Real share = Real(1.0f);
  if (p.has_bed != 0) {
    Real entry_x = fma(to_real(lane_columns(x)), Real(p.landing.cell_x), Real(p.landing.first_x));
    Real entry_y = Real(float(y) * p.landing.cell_y + p.landing.first_y);
    share = share_to_bed(p, entry_x, entry_y, run_x, run_y, height);
    light = light * bed_at(p, plane_of(p.landing.texels), entry_x, entry_y);
    store(p.offset_x, index, fms(share, run_x, Real(p.landing.shift_x)));
    store(p.offset_y, index, fms(share, run_y, Real(p.landing.shift_y)));
  }
  Real east = run_x * p.dx;
  Real south = run_y * p.dy;
  Real fall = p.depth + height;
  store(p.light, index,
        light * exp_minus(p.absorption * share * sqrt(fma(east, east, fma(south, south, fall * fall)))));
}
