// From the solver's cells to texels.

KERNEL void average_pass(IN(AverageParams) p, int x, int y) {
  Int column = min(lane_columns(x), Int(p.texels.width - 1)) * p.across;
  Real sum = Real(0.0f);
  for (int j = 0; j < p.down; ++j) {
    for (int i = 0; i < p.across; ++i) {
      Int cell = lane_index_of(p.cells, column + i, Int(y * p.down + j));
      sum = fma(gather(p.shares, cell), gather(p.fine, cell), sum);
    }
  }
  store(p.coarse, index_of(p.texels, x, y), sum);
}

// A texel's average exceeds the height at its centre by a share of the Laplacian, which this takes away.
KERNEL void sharpen_pass(IN(SharpenParams) p, int x, int y) {
  int index = index_of(p.texels, x, y);
  Around h = load_around(p.averages, index, p.texels.pitch);
  store(p.centres, index, add_shore_laplacian(h.centre, h, load_byte(p.links, index), p.weights));
}
