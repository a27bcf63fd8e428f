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

KERNEL void normal_pass(IN(NormalParams) p, int x, int y) {
  int index = index_of(p.texels, x, y);
  Real east = p.per_dx * slope_along(p.heights, p.links, index, 1, kLinkEast, kLinkWest);
  Real north = p.per_dy * slope_along(p.heights, p.links, index, -p.texels.pitch, kLinkNorth, kLinkSouth);
  Real half_up = 0.5f / sqrt(fma(east, east, fma(north, north, Real(1.0f))));
  store_texel(p.map, 0, x, y, 0.5f + half_up);
  store_texel(p.map, 1, x, y, 0.5f - north * half_up);
  store_texel(p.map, 2, x, y, 0.5f - east * half_up);
}
