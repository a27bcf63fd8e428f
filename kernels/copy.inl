// The passes that move values from one part of a field to another.

// Each margin's cells are counted first, then the opposite one's.
KERNEL void wrap_pass(IN(WrapParams) p, int x, int y) {
  int columns = p.cells.width - 2 * p.margin_x;
  int rows = p.cells.height - 2 * p.margin_y;
  int to_x = p.is_rows == 0 && x >= p.margin_x ? x + columns : x;
  int to_y = p.is_rows != 0 && y >= p.margin_y ? y + rows : y;
  Int from = lane_index_of(p.cells, wrap_into(lane_columns(to_x - p.margin_x), columns) + p.margin_x,
                           wrap_into(Int(to_y - p.margin_y), rows) + p.margin_y);
  Mask inside = lane_columns(to_x) < p.cells.width;
  int to = index_of(p.cells, to_x, to_y);
  store(p.first, to, pick(inside, gather(p.first, from), Real(0.0f)));
  store(p.second, to, pick(inside, gather(p.second, from), Real(0.0f)));
}

KERNEL void slide_pass(IN(SlideParams) p, int x, int y) {
  Real sum = Real(0.0f);
  for (int i = 0; i < 6; ++i) {
    int from_x = p.is_down != 0 ? x : x + p.offset + i;
    int from_y = p.is_down != 0 ? y + p.offset + i : y;
    if (p.taps[i] == 0.0f || from_y < 0 || from_y >= p.cells.height || from_x < -kBorderColumns ||
        from_x >= p.cells.width)
      continue;
    sum = fma(Real(p.taps[i]), load(p.values, index_of(p.cells, from_x, from_y)), sum);
  }
  store(p.result, index_of(p.cells, x, y), pick(lane_columns(x) < p.cells.width, sum, Real(0.0f)));
}

KERNEL void tile_pass(IN(TileParams) p, int x, int y) {
  int index = index_of(p.cells, x, y);
  Int column = lane_columns(x - p.first_column);
  int row = y - p.first_row;
  if (row < 0 || row >= p.period.height) row = first_lane(wrap_into(Int(row), p.period.height));
  Real value;
  if (any_lane(column < 0 || column >= p.period.width)) {
    value = gather(p.tile, lane_index_of(p.period, wrap_into(column, p.period.width), Int(row)));
  } else {
    value = load(p.tile, index_of(p.period, x - p.first_column, row));
  }
  if (p.is_weighted != 0) value = value * load(p.weights, index);
  if (p.has_base != 0) value = value + load(p.base, index);
  store(p.result, index, value);
}
