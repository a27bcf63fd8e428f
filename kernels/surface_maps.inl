// The height and normal maps.

KERNEL void height_pass(IN(HeightParams) p, int x, int y) {
  store_texel(p.map, 0, x, y, load(p.heights, index_of(p.texels, x, y)));
}

// Rise per cell towards index + stride, to fourth order. Past a shore the surface is its own mirror image, so
// the difference across the shore is zero and the next one repeats the last, reversed.
KERNEL Real slope_along(Floats heights, Bytes links, int index, int stride, int link_ahead, int link_behind) {
  Int own = load_byte(links, index);
  Real centre = load(heights, index);
  Real ahead = load(heights, index + stride);
  Real behind = load(heights, index - stride);
  Real near_ahead = if_linked(own, link_ahead, ahead - centre);
  Real near_behind = if_linked(own, link_behind, centre - behind);
  Real far_ahead = if_linked(load_byte(links, index + stride), link_ahead, load(heights, index + 2 * stride) - ahead);
  Real far_behind =
      if_linked(load_byte(links, index - stride), link_behind, behind - load(heights, index - 2 * stride));
  Real far_sum =
      pick(has(own, link_ahead), far_ahead, -near_behind) + pick(has(own, link_behind), far_behind, -near_ahead);
  return fms(Real(7.0f), near_ahead + near_behind, far_sum) * (1.0f / 12.0f);
}

struct Slope {
  Real east;
  Real north;
};

// Whether every lane has open water for two cells each way.
KERNEL bool is_clear(Bytes links, int index, int pitch) {
  Int shared_links = load_byte(links, index - 1) & load_byte(links, index + 1) & load_byte(links, index - pitch) &
                     load_byte(links, index + pitch);
  return !any_lane(shared_links != kLinkAll);
}

KERNEL Real clear_slope_along(Floats values, int index, int stride) {
  Real near_rise = load(values, index + stride) - load(values, index - stride);
  return fms(Real(8.0f), near_rise, load(values, index + 2 * stride) - load(values, index - 2 * stride)) *
         (1.0f / 12.0f);
}

// Rise per cell, times `per_dx` and `per_dy`.
KERNEL Slope slope_of(Floats values, Bytes links, int index, int pitch, bool clear, float per_dx, float per_dy) {
  Slope slope;
  slope.east = per_dx * (clear ? clear_slope_along(values, index, 1)
                               : slope_along(values, links, index, 1, kLinkEast, kLinkWest));
  slope.north = per_dy * (clear ? clear_slope_along(values, index, -pitch)
                                : slope_along(values, links, index, -pitch, kLinkNorth, kLinkSouth));
  return slope;
}

KERNEL void slope_pass(IN(SlopeParams) p, int x, int y) {
  int index = index_of(p.cells, x, y);
  Slope slope =
      slope_of(p.values, p.links, index, p.cells.pitch, is_clear(p.links, index, p.cells.pitch), p.per_dx, p.per_dy);
  store(p.east, index, slope.east);
  store(p.north, index, slope.north);
}

// The unit vector along (-east, -north, up).
KERNEL void store_normal(IN(Texels) map, int x, int y, Real east, Real north, Real up) {
  Real half_unit = 0.5f / sqrt(fma(east, east, fma(north, north, up * up)));
  store_texel(map, 0, x, y, 0.5f + up * half_unit);
  store_texel(map, 1, x, y, 0.5f - north * half_unit);
  store_texel(map, 2, x, y, 0.5f - east * half_unit);
}

KERNEL void normal_pass(IN(NormalParams) p, int x, int y) {
  int index = index_of(p.texels, x, y);
  Slope slope =
      slope_of(p.heights, p.links, index, p.texels.pitch, is_clear(p.links, index, p.texels.pitch), p.per_dx, p.per_dy);
  store_normal(p.map, x, y, slope.east, slope.north, Real(1.0f));
}

// The shift along the slope that best explains how the heights changed over five texels each way (after Lucas and
// Kanade, 1981). Where the water is level, or only rises and falls, that is none.
KERNEL void motion_pass(IN(MotionParams) p, int x, int y) {
  Real east = Real(0.0f);
  Real north = Real(0.0f);
  Real steepness = Real(1e-12f);
  for (int i = 0; i < 25; ++i) {
    int index = index_of(p.texels, x + i % 5 - 2, y + i / 5 - 2);
    int pitch = p.texels.pitch;
    Real across =
        (load(p.newer, index + 1) + load(p.older, index + 1)) - (load(p.newer, index - 1) + load(p.older, index - 1));
    Real up = (load(p.newer, index - pitch) + load(p.older, index - pitch)) -
              (load(p.newer, index + pitch) + load(p.older, index + pitch));
    Mask open = load_byte(p.links, index) == kLinkAll;
    across = pick(open, across * (0.25f * p.per_dx), Real(0.0f));
    up = pick(open, up * (0.25f * p.per_dy), Real(0.0f));
    Real fall = load(p.older, index) - load(p.newer, index);
    east = fma(fall, across, east);
    north = fma(fall, up, north);
    steepness = fma(across, across, fma(up, up, steepness));
  }
  // No more than 16 texels, past which it is noise over nearly level water.
  Real gain = p.gain / max(steepness, (p.gain / 16.0f) * max(abs(east) * p.per_dx, abs(north) * p.per_dy));
  gain = pick(load_byte(p.links, index_of(p.texels, x, y)) != 0, gain, Real(0.0f));
  store_texel(p.map, 0, x, y, Real(0.0f));
  store_texel(p.map, 1, x, y, gain * north);
  store_texel(p.map, 2, x, y, gain * east);
}
