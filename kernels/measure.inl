// The passes that take a few numbers from the surface for the host.

KERNEL void steepest_pass(IN(SteepestParams) p, int x, int y) {
  Real steepest = load(p.steepest, y * p.texels.pitch + x);
  for (int row = y * kSteepestRows; row < (y + 1) * kSteepestRows && row < p.texels.height; ++row) {
    int index = index_of(p.texels, x, row);
    Int links = load_byte(p.links, index);
    Real centre = load(p.heights, index);
    Real east = p.per_dx * if_linked(links, kLinkEast, load(p.heights, index + 1) - centre);
    Real south = p.per_dy * if_linked(links, kLinkSouth, load(p.heights, index + p.texels.pitch) - centre);
    steepest = max(steepest, fma(east, east, south * south));
  }
  store(p.steepest, y * p.texels.pitch + x, steepest);
}

KERNEL void sum_pass(IN(SumParams) p, int x, int y) {
  Real sum = Real(0.0f);
  for (int term = 0; term < kSumTerms; ++term) {
    int first = 3 * term * p.pitch + x;
    Int texel = lane_index_of(p.texels, to_int(load(p.terms, first)), to_int(load(p.terms, first + p.pitch)));
    sum = fma(load(p.terms, first + 2 * p.pitch), gather(p.values, texel), sum);
  }
  store(p.sums, y * p.pitch + x, sum);
}
