// From a solver's coarser cells to texels.

// A cell of land beside the water takes one of the sums, so that the surface runs on smoothly under the shore.
KERNEL void fill_land_pass(IN(FillLandParams) p, int x, int y) {
  int index = index_of(p.cells, x, y);
  Real value = load(p.values, index);
  Real slot = load(p.slots, index);
  if (any_lane(slot > 0.0f)) value = pick(slot > 0.0f, gather(p.sums, to_int(max(slot - 1.0f, Real(0.0f)))), value);
  store(p.result, index, value);
}

KERNEL void enlarge_rows_pass(IN(EnlargeParams) p, int x, int y) {
  Real sum = Real(0.0f);
  int row = index_of(p.from, 0, y);
  for (int i = 0; i < kEnlargeTaps; ++i) {
    Int column = to_int(load(p.taps, 2 * i * p.pitch + x));
    sum = fma(load(p.taps, (2 * i + 1) * p.pitch + x), gather(p.values, column + row), sum);
  }
  store(p.result, index_of(p.to, x, y), sum);
}

KERNEL void enlarge_columns_pass(IN(EnlargeParams) p, int x, int y) {
  Real sum = Real(0.0f);
  for (int i = 0; i < kEnlargeTaps; ++i) {
    int row = int(load_one(p.taps, 2 * i * p.pitch + y));
    sum = fma(Real(load_one(p.taps, (2 * i + 1) * p.pitch + y)), load(p.values, index_of(p.from, x, row)), sum);
  }
  int index = index_of(p.to, x, y);
  store(p.result, index, pick(load_byte(p.links, index) != 0, sum, Real(0.0f)));
}
