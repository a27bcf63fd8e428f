// Moves foam with a current: each cell takes the value from where its water was a step ago.

// Lagrange's cubic through four samples at -1, 0, 1 and 2.
KERNEL Real cubic_along(Floats values, Int index, Real t) {
  Real before = gather(values, index - 1);
  Real first = gather(values, index);
  Real second = gather(values, index + 1);
  Real after = gather(values, index + 2);
  return (t + 1.0f) * (t - 2.0f) * 0.5f * fms(first, t - 1.0f, second * t) +
         t * (t - 1.0f) * (1.0f / 6.0f) * fms(after, t + 1.0f, before * (t - 2.0f));
}

KERNEL void carry_pass(IN(CarryParams) p, int x, int y) {
  int index = index_of(p.cells, x, y);
  int plane = plane_of(p.cells);
  Mask wet = load(p.current, 2 * plane + index) > 0.0f;
  if (!any_lane(wet)) {
    store(p.result, index, Real(0.0f));
    return;
  }
  Real from_x =
      min(max(to_real(lane_columns(x)) - p.seconds * load(p.current, index), Real(-1.0f)), Real(float(p.cells.width)));
  Real from_y =
      min(max(float(y) - p.seconds * load(p.current, plane + index), Real(-1.0f)), Real(float(p.cells.height)));
  Real u = from_x - floor(from_x);
  Real t = from_y - floor(from_y);
  Int corner = lane_index_of(p.cells, to_int(floor(from_x)), to_int(floor(from_y)));
  int pitch = p.cells.pitch;
  Real value = (t + 1.0f) * (t - 2.0f) * 0.5f *
                   fms(cubic_along(p.values, corner, u), t - 1.0f, cubic_along(p.values, corner + pitch, u) * t) +
               t * (t - 1.0f) * (1.0f / 6.0f) *
                   fms(cubic_along(p.values, corner + 2 * pitch, u), t + 1.0f,
                       cubic_along(p.values, corner - pitch, u) * (t - 2.0f));

  // Beside land it is a straight blend of whichever of the four nearest cells are water.
  Real clearance = gather(p.current, corner + 2 * plane);
  if (any_lane(wet && clearance < 2.5f)) {
    Real sum = Real(0.0f);
    Real total = Real(0.0f);
    for (int i = 0; i < 4; ++i) {
      Int cell = corner + (i % 2 + i / 2 * pitch);
      Real share = pick(gather(p.current, cell + 2 * plane) > 0.0f,
                        (i % 2 == 0 ? 1.0f - u : u) * (i < 2 ? 1.0f - t : t), Real(0.0f));
      sum = fma(share, gather(p.values, cell), sum);
      total = total + share;
    }
    value = pick(clearance < 2.5f, sum / max(total, Real(0.5f)), value);
  }
  store(p.result, index, pick(wet, value, Real(0.0f)));
}
