// The passes that change the solver's state between recurrences.

// The same rounded `decay` and `lag` multiply one after the other. Rounding their product instead would split
// the double root of level water, and one half of it would grow.
KERNEL void step_pass(IN(StepParams) p, int x, int y) {
  int index = index_of(p.cells, x, y);
  EXACT Real carried = p.decay * (p.gain * load(p.newer, index) - p.lag * load(p.older, index));
  Around potential = load_around(p.potential, index, p.cells.pitch);
  store(p.result, index, carried + add_shore_laplacian(Real(0.0f), potential, load_byte(p.links, index), p.weights));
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
