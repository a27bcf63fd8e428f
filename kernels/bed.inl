// Waves over terrain. docs/method.md derives it.
//
// With root = sqrt(depth / greatest depth), the series are in A h = root^2 div(root^2 grad h). They run on u = root h,
// where A becomes speed * laplacian(u) + potential * u, with speed = root^4 and potential = -root^3 laplacian(root). So
// the sweeps keep their constant stencil. The grades' planes are the speed, the potential and the root.

// root * A h, in differences, so that level water gives exactly zero.
KERNEL void bed_slope_pass(IN(BedSlopeParams) p, int x, int y) {
  int index = index_of(p.stencil.cells, x, y);
  Around h = load_around(p.heights, index, p.stencil.cells.pitch);
  Around flux = load_around(p.stencil.grades, 2 * plane_of(p.stencil.cells) + index, p.stencil.cells.pitch);
  flux.north_west = flux.north_west * (h.north_west - h.centre);
  flux.north = flux.north * (h.north - h.centre);
  flux.north_east = flux.north_east * (h.north_east - h.centre);
  flux.west = flux.west * (h.west - h.centre);
  flux.centre = Real(0.0f);
  flux.east = flux.east * (h.east - h.centre);
  flux.south_west = flux.south_west * (h.south_west - h.centre);
  flux.south = flux.south * (h.south - h.centre);
  flux.south_east = flux.south_east * (h.south_east - h.centre);
  store(p.result, index, load(p.stencil.grades, index) * laplacian_at(p.stencil, flux, index));
}

KERNEL void bed_step_pass(IN(BedStepParams) p, int x, int y) {
  int index = index_of(p.stencil.cells, x, y);
  int pitch = p.stencil.cells.pitch;
  Real root = load(p.stencil.grades, 2 * plane_of(p.stencil.cells) + index);
  Real change = -p.decay * load(p.sum, index) / max(root * root * root, Real(1e-20f));
  if (p.viscous != 0.0f) {
    Real newer = laplacian_at(p.stencil, load_around(p.newer, index, pitch), index);
    Real older = laplacian_at(p.stencil, load_around(p.older, index, pitch), index);
    change = fma(Real(p.viscous), newer - p.decay * older, change);
  }
  EXACT Real carried = p.decay * (2.0f * load(p.newer, index) - p.decay * load(p.older, index));
  store(p.result, index, carried + change);
}
