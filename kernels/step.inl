// The passes that change the solver's state between recurrences.

// The same rounded `decay` and `lag` multiply one after the other. Rounding their product instead would split
// the double root of level water, and one half of it would grow.
KERNEL void step_pass(IN(StepParams) p, int x, int y) {
  int index = index_of(p.stencil.cells, x, y);
  EXACT Real carried = p.decay * (p.gain * load(p.newer, index) - p.lag * load(p.older, index));
  store(p.result, index,
        carried + laplacian_at(p.stencil, load_around(p.potential, index, p.stencil.cells.pitch), index));
}

KERNEL void combine_pass(IN(CombineParams) p, int x, int y) {
  int index = index_of(p.cells, x, y);
  Real value = p.gain * load(p.first, index);
  if (p.is_weighted != 0) value = value * load(p.weights, index);
  if (p.lag != 0.0f) value = fma(Real(p.lag), load(p.second, index), value);
  store(p.result, index, value);
}

// x is the column within a tile, and y counts rows through all the tiles.
KERNEL void add_tiles_pass(IN(AddTilesParams) p, int x, int y) {
  int tile = y / kTileSide * kTileFloats;
  int row = int(load_one(p.tiles, tile + 2 * kTileArea + 1)) + y % kTileSide;
  if (row >= p.cells.height) return;
  int from = tile + y % kTileSide * kTileSide + x;
  int to = index_of(p.cells, int(load_one(p.tiles, tile + 2 * kTileArea)) + x, row);
  store(p.current, to, load(p.current, to) + load(p.tiles, from));
  store(p.previous, to, load(p.previous, to) + load(p.tiles, from + kTileArea));
}
