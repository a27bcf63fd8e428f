// Caustics, first half: where the sun's ray through each corner of each cell meets the bed.

KERNEL void extend_pass(IN(ExtendParams) p, int x, int y) {
  Int column = to_int(load(p.columns, x));
  int first = first_lane(column);
  int row = int(load_one(p.rows, y));
  Real height;
  if (any_lane(column - lane_columns(first) != 0)) {
    height = gather(p.heights, lane_index_of(p.cells, column, Int(row)));
  } else {
    height = load(p.heights, index_of(p.cells, first, row));
  }
  store(p.extended, index_of(p.window, x, y), height);
}

// Rise per cell midway between index - stride and index, to fourth order.
KERNEL Real rise_between(Floats heights, int index, int stride) {
  Real near_rise = load(heights, index) - load(heights, index - stride);
  Real far_rise = load(heights, index + stride) - load(heights, index - 2 * stride);
  return fms(Real(27.0f), near_rise, far_rise) * (1.0f / 24.0f);
}

// The same at a cell's corner, amid four by four wet cells. `aside` is the stride of the other axis.
KERNEL Real rise_at_corner(Floats heights, int index, int stride, int aside) {
  Real inner = rise_between(heights, index, stride) + rise_between(heights, index - aside, stride);
  Real outer = rise_between(heights, index + aside, stride) + rise_between(heights, index - 2 * aside, stride);
  return fms(Real(9.0f), inner, outer) * (1.0f / 16.0f);
}

struct Surface {
  Real height;      // m
  Real rise_east;   // m per cell
  Real rise_south;  // m per cell
};

// The surface at the north-west corner of a cell. Beside land it comes from the links that the four cells round
// the corner have, so it owes nothing to water behind a wall.
KERNEL Surface surface_at_corner(Floats heights, Bytes links, int index, int pitch) {
  Int north_west = load_byte(links, index - pitch - 1);
  Int south_east = load_byte(links, index);
  Mask open = (north_west & south_east & load_byte(links, index - 1) & load_byte(links, index - pitch)) == kLinkAll;
  Around h = load_around(heights, index, pitch);

  Surface surface;
  surface.height = 0.25f * ((h.north_west + h.north) + (h.west + h.centre));
  surface.rise_east = rise_at_corner(heights, index, 1, pitch);
  surface.rise_south = rise_at_corner(heights, index, pitch, 1);
  if (!any_lane(!open)) return surface;

  Real one = Real(1.0f);
  Real rows = if_linked(north_west, kLinkEast, one) + if_linked(south_east, kLinkWest, one);
  Real columns = if_linked(north_west, kLinkSouth, one) + if_linked(south_east, kLinkNorth, one);
  Real east =
      if_linked(north_west, kLinkEast, h.north - h.north_west) + if_linked(south_east, kLinkWest, h.centre - h.west);
  Real south =
      if_linked(north_west, kLinkSouth, h.west - h.north_west) + if_linked(south_east, kLinkNorth, h.centre - h.north);
  Real ends =
      if_linked(north_west, kLinkEast, h.north + h.north_west) + if_linked(south_east, kLinkWest, h.centre + h.west) +
      if_linked(north_west, kLinkSouth, h.west + h.north_west) + if_linked(south_east, kLinkNorth, h.centre + h.north);
  surface.height = pick(open, surface.height, 0.5f * ends / max(rows + columns, one));
  surface.rise_east = pick(open, surface.rise_east, east / max(rows, one));
  surface.rise_south = pick(open, surface.rise_south, south / max(columns, one));
  return surface;
}

// Snell's law with the unit normal n and the unit vector s towards the sun: the ray goes along
// -s / ior + (cos(i) / ior - cos(t)) n. A tilted cell catches sunlight in proportion to s . (-h_x, -h_y, 1).
KERNEL void refract_pass(IN(RefractParams) p, int x, int y) {
  int index = index_of(p.window, x, y);
  Surface surface = surface_at_corner(p.heights, p.links, index, p.window.pitch);
  Real tilt_east = -p.per_dx * surface.rise_east;
  Real tilt_north = p.per_dy * surface.rise_south;
  Real facing = max(fma(tilt_east, Real(p.sun_east), fma(tilt_north, Real(p.sun_north), Real(p.sun_up))), Real(0.0f));
  Real normal_up = 1.0f / sqrt(fma(tilt_east, tilt_east, fma(tilt_north, tilt_north, Real(1.0f))));

  Real cos_in = facing * normal_up;
  Real cos_out = sqrt(max(1.0f - (p.inverse_ior * p.inverse_ior) * (1.0f - cos_in * cos_in), Real(0.0f)));
  Real bend = (p.inverse_ior * cos_in - cos_out) * normal_up;
  Real descent = max(p.inverse_ior * p.sun_up - bend, Real(1e-3f));
  Real travel = max(p.depth + surface.height, Real(0.0f)) / descent;

  Real east = (bend * tilt_east - p.inverse_ior * p.sun_east) * travel - p.depth * p.still_east;
  Real north = (bend * tilt_north - p.inverse_ior * p.sun_north) * travel - p.depth * p.still_north;
  store(p.offset_x, index, east * p.texels_per_metre_x);
  store(p.offset_y, index, -north * p.texels_per_metre_y);
  store(p.light, index, facing / p.sun_up);
}
