// Smooth footprints: a hull's pressure, a drop's shape, the foam where something touches the water.

KERNEL Real footprint_at(Floats footprints, int first, float hollow, Real column, float row) {
  Real east = column - load_one(footprints, first);
  float south = row - load_one(footprints, first + 1);
  Real along = fma(east, Real(load_one(footprints, first + 2)), Real(south * load_one(footprints, first + 3)));
  Real across = fma(east, Real(load_one(footprints, first + 5)), Real(south * load_one(footprints, first + 6)));
  Real u = max(abs(along) - load_one(footprints, first + 4), Real(0.0f));
  Real v = max(abs(across) - load_one(footprints, first + 7), Real(0.0f));
  Real s = 0.5f * fma(u, u, v * v);
  return load_one(footprints, first + 8) * (1.0f - hollow * s) * exp_minus(s);
}

// x and y count from the window's corner, as the footprints' centres do.
KERNEL void stamp_pass(IN(StampParams) p, int x, int y) {
  Real value = Real(0.0f);
  for (int i = 0; i < p.count; ++i) {
    Real one =
        footprint_at(p.footprints, i * kFootprintFloats, p.hollow, to_real(lane_columns(x)) + 0.5f, float(y) + 0.5f);
    value = p.is_cover != 0 ? max(value, one) : value + one;
  }
  Mask wanted = lane_columns(x) < p.columns;
  if (p.mask_pitch != 0) wanted = wanted && load_byte(p.mask, y * p.mask_pitch + x) != 0;
  value = pick(wanted, value, Real(0.0f));

  int index = index_of(p.cells, p.first_column + x, p.first_row + y);
  if (p.is_cover != 0) {
    store(p.first, index, max(load(p.first, index), min(value, Real(1.0f))));
    return;
  }
  for (int plane = 0; plane < p.planes; ++plane) {
    int at = plane * plane_of(p.cells) + index;
    store(p.first, at, fma(Real(p.first_gains[plane]), value, load(p.first, at)));
    store(p.second, at, fma(Real(p.second_gains[plane]), value, load(p.second, at)));
  }
}
