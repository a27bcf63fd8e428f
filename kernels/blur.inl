// Blurs a field, such as caustics by the sun's size, one axis at a time. The picture's edges reflect or wrap, which
// conserves light.

KERNEL Int blur_into(IN(BlurParams) p, Int position, int size) {
  return p.wraps != 0 ? wrap_into(position, size) : reflect_into(position, size);
}

KERNEL Real load_along_row(IN(BlurParams) p, int x, int y) {
  Int column = lane_columns(x);
  if (!any_lane(column < 0 || column >= p.texels.width)) return load(p.light, index_of(p.texels, x, y));
  return gather(p.light, lane_index_of(p.texels, blur_into(p, column, p.texels.width), Int(y)));
}

KERNEL Real load_along_column(IN(BlurParams) p, int x, int y) {
  int row = y >= 0 && y < p.texels.height ? y : first_lane(blur_into(p, Int(y), p.texels.height));
  return load(p.blurred, index_of(p.texels, x, row));
}

KERNEL void blur_rows_pass(IN(BlurParams) p, int x, int y) {
  Real sum = load_one(p.taps, 0) * load_along_row(p, x, y);
  for (int i = 1; i <= p.radius; ++i) {
    sum = fma(Real(load_one(p.taps, i)), load_along_row(p, x - i, y) + load_along_row(p, x + i, y), sum);
  }
  store(p.blurred, index_of(p.texels, x, y), sum);
}

KERNEL void blur_columns_pass(IN(BlurParams) p, int x, int y) {
  Real sum = load_one(p.taps, 0) * load_along_column(p, x, y);
  for (int i = 1; i <= p.radius; ++i) {
    sum = fma(Real(load_one(p.taps, i)), load_along_column(p, x, y - i) + load_along_column(p, x, y + i), sum);
  }
  store_texel(p.map, 0, x, y, pick(load(p.clearance, index_of(p.texels, x, y)) > 0.0f, sum, Real(0.0f)));
}
