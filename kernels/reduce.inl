// From the solver's finer cells to texels, conserving volume.

KERNEL void average_pass(IN(AverageParams) p, int x, int y) {
  Int column = min(lane_columns(x), Int(p.texels.width - 1)) * p.across;
  Real sum = Real(0.0f);
  for (int j = 0; j < p.down; ++j) {
    for (int i = 0; i < p.across; ++i) {
      sum = sum + gather(p.fine, lane_index_of(p.cells, column + i, Int(y * p.down + j)));
    }
  }
  store(p.coarse, index_of(p.texels, x, y), sum * (1.0f / float(p.across * p.down)));
}

// A texel's average exceeds the height at its centre by a share of the Laplacian, which this takes away.
KERNEL void sharpen_pass(IN(SharpenParams) p, int x, int y) {
  int index = index_of(p.texels, x, y);
  Around h = load_around(p.averages, index, p.texels.pitch);
  store(p.centres, index, add_shore_laplacian(h.centre, h, load_byte(p.links, index), p.weights));
}
